// The variations that have been tried from one start, as the list of their whole lines.

/**
 * @param {string[]} line
 * @param {string[]} beginning
 */
export function begins(line, beginning) {
  return beginning.every((move, index) => line[index] === move);
}

/**
 * @param {string[][]} lines
 * @param {string[]} added
 */
export function withLine(lines, added) {
  if (lines.some((line) => begins(line, added))) return lines;
  const shorter = lines.findIndex((line) => begins(added, line));
  return shorter < 0 ? [...lines, added] : lines.with(shorter, added);
}

/**
 * The oldest line that begins so.
 * @param {string[][]} lines
 * @param {string[]} beginning
 */
export function continued(lines, beginning) {
  return lines.find((line) => begins(line, beginning)) ?? beginning;
}

/**
 * For each move of `moves`, the others that have been tried in its place.
 * @param {string[][]} lines
 * @param {string[]} moves
 */
export function alternatives(lines, moves) {
  const others = moves.map(() => /** @type {Set<string>} */ (new Set()));
  for (const line of lines) {
    const fork = moves.findIndex((move, index) => line[index] !== move);
    if (fork >= 0 && fork < line.length) others[fork].add(line[fork]);
  }
  return others.map((set) => [...set]);
}
