// A scene as SVG, with what a page lays over it, and with its targets for pointer and keyboard.

import { svg } from "./dom.js";
import { INK, label, layOut, polygon } from "./layouts.js";
import { SHADES, contents, inks, stroke } from "./pieces.js";

/** @typedef {import("./layouts.js").Cell} Cell */

const LAST_MOVE = "#e8770e";
const TARGET = "#17603a";

/** Each kind of badge has a colour, and a sign of its own unless it carries text. */
const BADGES = {
  best: { fill: "#14559e", sign: "M0-13 4-4 13-4 6 3 8 12 0 7-8 12-6 3-13-4-4-4Z" },
  other: { fill: "#5a6572", sign: "" },
  played: { fill: "#a3261c", sign: "" },
  won: { fill: "#17703f", sign: "M-12 1-4 10 12-10" },
  lost: { fill: "#a3261c", sign: "M-9-9 9 9M9-9-9 9" },
  drawn: { fill: "#6e5a0c", sign: "M-10-6H10M-10 6H10" },
  unknown: { fill: "#77736d", sign: "M-7-6Q-6-13 1-13Q12-10 4-2Q0 0 0 4M0 12V12.1" },
};

/**
 * @param {Cell} cell
 * @param {string} colour
 */
function ring(cell, colour) {
  const [cx, cy] = cell.centre;
  if (cell.kind === "line") return stroke(cell, colour, 26);
  const r = cell.kind === "place" ? 45 : 53;
  return svg("circle", { cx, cy, r, fill: "none", stroke: colour, "stroke-width": 7 });
}

/**
 * @param {Cell} cell
 * @param {Area} area
 * @param {boolean} isCrowded Whether its sign must leave the centre to a badge.
 */
function tint({ centre: [x, y], corners, kind }, { sign, colour }, isCrowded) {
  const { dark, light } = SHADES[colour];
  if (kind === "house") {
    const width = 16 * sign.length + 18;
    const plate = svg("rect", {
      x: x - width / 2,
      y: y + 14,
      width,
      height: 34,
      rx: 8,
      fill: light,
    });
    return [plate, label([x, y + 31], sign, 27, dark)];
  }
  return [
    polygon(corners, { fill: light, opacity: 0.85, stroke: dark, "stroke-width": 1.5 }),
    isCrowded ? label([x - 33, y - 24], sign, 27, dark) : label([x, y], sign, 40, dark),
  ];
}

/**
 * @param {Cell} cell
 * @param {Badge} badge
 * @param {boolean} isOccupied
 */
function flag({ centre: [x, y] }, { cell, kind, text }, isOccupied) {
  const { fill, sign } = BADGES[kind];
  const r = text ? 39 : 24;
  const [dx, dy, scale] = isOccupied ? [26, -27, text ? 0.85 : 0.8] : [0, 0, 1];
  const transform = `translate(${x + dx} ${y + dy}) scale(${scale})`;
  // The best move is the square one.
  const rx = kind === "best" ? 10 : r;
  const plate = { x: -r, y: -r, width: 2 * r, height: 2 * r, rx, fill };
  return svg(
    "g",
    { transform, "data-badge": kind, "data-at": cell },
    svg("rect", { ...plate, stroke: "#fff", "stroke-width": 3 }),
    text
      ? label([0, 0], text, text.length > 3 ? 25 : 34, "#fff")
      : svg("path", { d: sign, fill: "none", stroke: "#fff", "stroke-width": 5 }),
  );
}

/**
 * A move's first leg is solid, and any later one, such as an amazon's arrow, is dashed.
 * @param {Point[]} points
 * @param {string} colour
 */
function arrow(points, colour) {
  const leg = (/** @type {Point} */ [x, y], /** @type {number} */ n) => {
    const [fromX, fromY] = points[n];
    const length = Math.hypot(x - fromX, y - fromY);
    const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
    const tip = length - (n ? 8 : 36);
    const shaft = { x1: 24, x2: tip - 26, "stroke-width": n ? 8 : 13, stroke: colour };
    return svg(
      "g",
      { transform: `translate(${fromX} ${fromY}) rotate(${angle})`, opacity: 0.8 },
      svg("line", { ...shaft, "stroke-dasharray": n > 0 && "6 16" }),
      svg("path", { d: `M${tip} 0l-32-19v38Z`, fill: colour }),
    );
  };
  return points.slice(1).map(leg);
}

/**
 * @param {Cell} cell
 * @param {number} number
 * @param {Mark | undefined} mark
 */
function moveNumber({ centre: [x, y], kind }, number, mark, isBare = false) {
  const text = String(number);
  if (isBare && mark) return [label([x, y], text, 36, inks(mark[0]).ink)];
  const [cx, cy] = kind === "line" ? [x, y] : [x + 27, y + 28];
  const plate = svg("circle", { cx, cy, r: 20, fill: "#fff", stroke: INK, "stroke-width": 2 });
  return [plate, label([cx, cy], text, text.length > 2 ? 18 : 24, INK)];
}

/**
 * @param {Cell} cell
 * @param {boolean} isOccupied
 */
function invitation(cell, isOccupied) {
  if (cell.kind === "line") return stroke(cell, "#d3c6a8", 7);
  const [cx, cy] = cell.centre;
  const mark = isOccupied
    ? ring(cell, cell.kind === "house" ? "#f6e7c4" : TARGET)
    : svg("circle", { cx, cy, r: 10, fill: TARGET });
  mark.setAttribute("opacity", isOccupied ? "0.6" : "0.42");
  return mark;
}

/**
 * The arrow keys go to the nearest target that lies their way.
 * @param {KeyboardEvent} event
 * @param {Point} from
 * @param {{ centre: Point, element: SVGElement }[]} targets
 */
function steer(event, [x, y], targets) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
    event.key
  ];
  if (!way) return;
  event.preventDefault();
  event.stopPropagation();
  const ahead = targets.flatMap(({ centre, element }) => {
    const [dx, dy] = [centre[0] - x, centre[1] - y];
    const [along, aside] = [dx * way[0] + dy * way[1], Math.abs(dx * way[1] - dy * way[0])];
    return along > 1 ? [{ element, cost: along + 2 * aside }] : [];
  });
  ahead.sort((a, b) => a.cost - b.cost)[0]?.element.focus();
}

/**
 * @param {Map<number, Cell>} cells
 * @param {Overlay} overlay
 */
function buttons(cells, { targets = [], onPick }) {
  const chosen = new Set(targets);
  // A box lies over the middle of the lines' areas around it.
  const inOrder = [...cells].filter(([n]) => chosen.has(n));
  inOrder.sort(([, a], [, b]) => Number(a.kind === "box") - Number(b.kind === "box"));
  const all = inOrder.map(([n, { centre, corners, kind, name }], index) => {
    const attributes = {
      class: "target",
      role: "button",
      tabindex: index ? -1 : 0,
      "aria-label": name || String(n),
      "data-target": n,
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Enter" && event.key !== " ") return steer(event, centre, all);
        event.preventDefault();
        onPick?.(n);
      },
    };
    /** @type {SVGElement} */
    const element =
      kind === "box"
        ? svg("circle", { cx: centre[0], cy: centre[1], r: 42, ...attributes })
        : polygon(corners, attributes);
    return { centre, element };
  });
  return all.map(({ element }) => element);
}

/**
 * @param {Scene} scene
 * @param {Icons} icons
 * @param {Overlay & { isFlipped?: boolean, isNumbered?: boolean, isNarrow?: boolean }} overlay
 */
export function drawBoard(scene, icons, overlay) {
  const { marks = scene.marks, areas = [], badges = [], arrows = [], picked = [] } = overlay;
  const { bounds, cells, under, over } = layOut(
    scene.shape,
    overlay.isFlipped ?? false,
    overlay.isNarrow,
  );
  /** @type {(n: number, draw: (cell: Cell) => import("./dom.js").Child[]) => import("./dom.js").Child[]} */
  const on = (n, draw) => {
    const cell = cells.get(n);
    return cell ? draw(cell) : [];
  };
  const isLine = (/** @type {number} */ n) => cells.get(n)?.kind === "line";
  const flagged = new Set(badges.map((badge) => badge.cell));
  const tints = areas.flatMap((area) =>
    area.cells.flatMap((n) => on(n, (cell) => tint(cell, area, flagged.has(n)))),
  );
  const invited = overlay.isQuiet ? [] : (overlay.targets ?? []);
  const pieces = [...marks]
    .sort(([a], [b]) => Number(isLine(a)) - Number(isLine(b)))
    .map(([n, mark]) =>
      svg("g", { "data-cell": n, "data-mark": mark }, ...on(n, (it) => contents(it, mark, icons))),
    );
  const numbers = [...(overlay.isNumbered ? scene.numbers : [])].flatMap(([n, number]) => {
    const isBare = icons[marks.get(n)?.slice(1) ?? ""]?.[0] === "stone";
    return on(n, (cell) => moveNumber(cell, number, marks.get(n), isBare));
  });
  const rings = [
    ...(overlay.marks ? [] : scene.last).flatMap((n) => on(n, (cell) => [ring(cell, LAST_MOVE)])),
    ...picked.flatMap((n) => on(n, (cell) => [ring(cell, TARGET)])),
  ];
  const isHouses = scene.shape[0] === "houses";
  const boxes = pieces.filter((it) => cells.get(Number(it.dataset.cell))?.kind === "box");

  const [[left, top], [right, bottom]] = bounds;
  return svg(
    "svg",
    {
      viewBox: [left, top, right - left, bottom - top].join(" "),
      "font-family": "Helvetica, Arial, sans-serif",
      "font-weight": 600,
      "text-anchor": "middle",
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
      // A click leaves the focus where it is, so the arrow keys go on stepping through the game.
      onmousedown: (/** @type {Event} */ event) => overlay.onPick && event.preventDefault(),
      onclick: (/** @type {Event} */ { target }) => {
        const cell = target instanceof SVGElement ? target.dataset.target : undefined;
        overlay.onPick?.(cell === undefined ? undefined : Number(cell));
      },
    },
    ...under,
    ...boxes,
    ...(isHouses ? [] : tints),
    ...invited.flatMap((n) => on(n, (cell) => [invitation(cell, marks.has(n))])),
    ...rings,
    ...pieces.filter((it) => !boxes.includes(it)),
    ...over,
    ...(isHouses ? tints : []),
    svg("g", { class: "numbers" }, ...numbers),
    ...arrows.flatMap(({ path, kind }) => {
      const points = path.map((n) => cells.get(n)?.centre).filter((it) => it !== undefined);
      return arrow(points, BADGES[kind].fill);
    }),
    ...badges.flatMap((it) => on(it.cell, (cell) => [flag(cell, it, marks.has(it.cell))])),
    ...buttons(cells, overlay),
  );
}
