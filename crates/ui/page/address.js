// The place as the fragment of the page's address, such as `#game=hex:size=7&moves=c3+d4&at=1`.
//
// It never names an agent, so a link from another page cannot start one of the user's programs.

/** @type {Mode[]} */
const MODES = ["play", "analyse", "review", "explore", "run", "set-up"];

/**
 * @param {string} fragment
 * @returns {Place} Its game is empty if the address names none.
 */
export function readAddress(fragment) {
  const query = new URLSearchParams(fragment.replace(/^#/, ""));
  const text = (/** @type {string} */ key) => query.get(key) ?? "";
  const moves = text("moves").split(/\s+/).filter(Boolean);
  return {
    game: text("game"),
    position: text("position"),
    moves,
    at: /^\d+$/.test(text("at")) ? Number(text("at")) : Infinity,
    mode: MODES.find((mode) => mode === text("mode")) ?? "analyse",
    seat: ["1", "both"].includes(text("seat")) ? text("seat") : "0",
    id: text("id"),
    find: text("find"),
  };
}

/** @param {Place} place */
export function writeAddress({ mode, game, position, moves, at, seat, id, find }) {
  const keys = {
    mode,
    game,
    position,
    moves: moves.join(" "),
    at: at < moves.length ? String(at) : "",
    seat: seat === "0" ? "" : seat,
    id,
    find,
  };
  const query = new URLSearchParams(Object.entries(keys).filter(([, value]) => value));
  // These need no escape in a fragment, and specs and positions are full of them.
  return `#${String(query).replace(/%(3A|2C|2F|3D)/g, decodeURIComponent)}`;
}
