// The value of a game move by move, with the first seat's advantage upwards.

import { html, svg } from "./dom.js";
import { t } from "./phrases.js";

/**
 * @param {Shown} shown
 * @param {number} ply
 * @param {string[]} names The seats'.
 * @param {(ply: number) => unknown} onStep
 */
export function drawGraph(
  { replay: { frames }, values = [], signs = [], hasTwoJudges },
  ply,
  names,
  onStep,
) {
  const [width, height, last] = [400, 110, Math.max(frames.length - 1, 1)];
  const across = (/** @type {number} */ n) => 6 + (n / last) * (width - 12);
  const points = frames.flatMap(([, mover], n) => {
    const value = values[n];
    if (value == null) return [];
    return [
      { n, mover, x: across(n), y: height / 2 - (mover ? -value : value) * (height / 2 - 7) },
    ];
  });
  if (!points.length) return undefined;

  // Two agents seldom agree, so each has a line of its own.
  const series = hasTwoJudges
    ? [0, 1].map((seat) => points.filter((it) => it.mover === seat))
    : [points];
  const lines = series.flatMap((line, seat) => {
    if (!line.length) return [];
    const course = line.map(({ x, y }) => `${x},${y}`).join(" ");
    const closed = `${line[0].x},${height / 2} ${course} ${line[line.length - 1].x},${height / 2}`;
    return [
      !hasTwoJudges && svg("polygon", { class: "lead", points: closed }),
      svg("polyline", { class: seat ? "course second" : "course", points: course }),
    ];
  });
  const mistakes = points.filter(({ n }) => signs[n]);
  const graph = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": t("The value after each move"),
      onclick: (/** @type {MouseEvent} */ event) => {
        const { left, width: drawn } = graph.getBoundingClientRect();
        onStep(Math.round(((((event.clientX - left) / drawn) * width - 6) / (width - 12)) * last));
      },
    },
    svg("line", { class: "level", x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
    ...lines,
    ...mistakes.map(({ x, y }) => svg("circle", { class: "mistake", cx: x, cy: y, r: 4 })),
    svg("line", { class: "now", x1: across(ply), x2: across(ply), y1: 0, y2: height }),
  );
  const keys = [t("Solid: as {0} saw it.", names[0]), t("Dashed: as {0} saw it.", names[1])];
  const key = hasTwoJudges && keys.filter((_, seat) => series[seat].length).join(" ");
  return html(
    "figure",
    {},
    html("small", {}, `▲ ${t("Better for {0}", names[0])}`),
    graph,
    html("small", {}, `▼ ${t("Better for {0}", names[1])}`),
    key && html("small", {}, key),
  );
}
