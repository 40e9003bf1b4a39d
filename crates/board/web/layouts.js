// Where the cells of each layout lie, and the empty board under them. A cell is about 100 wide.
//
// A board has its own colours in every theme, and no style sheet, so it can be saved as it stands.

import { svg } from "./dom.js";

/**
 * @typedef {object} Cell
 * @property {string} name
 * @property {Point} centre
 * @property {Point[]} corners
 * @property {"place" | "line" | "box" | "house" | "store"} kind
 * @property {Point} [outward] From a house or a store to the place of its count.
 */
/**
 * @typedef {object} Layout
 * @property {[Point, Point]} bounds
 * @property {Map<number, Cell>} cells
 * @property {SVGElement[]} under
 * @property {SVGElement[]} over
 */
/** @typedef {(point: Point) => Point} Turn */

export const INK = "#26221e";
const WOOD = { light: "#eedcb8", dark: "#cba473", frame: "#7a5535", text: "#f7ecd6" };

/**
 * @param {Point[]} corners
 * @param {import("./dom.js").Attributes} attributes
 */
export function polygon(corners, attributes) {
  const points = corners.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
  return svg("polygon", { points, ...attributes });
}

/**
 * @param {Point} centre
 * @param {string} text
 * @param {number} size
 * @param {string} fill
 */
export function label([x, y], text, size, fill) {
  return svg("text", { x, y: y + 0.35 * size, "font-size": size, fill }, text);
}

/**
 * @param {Point} centre
 * @param {number} across Half of the width.
 * @returns {Point[]}
 */
function box([x, y], across, down = across) {
  return [-1, 1, 1, -1].map((side, n) => [x + side * across, y + (n < 2 ? -down : down)]);
}

/**
 * @param {[Point, Point]} bounds
 * @param {string} fill
 */
function slab([[x, y], [right, bottom]], fill, rx = 14) {
  return svg("rect", { x, y, width: right - x, height: bottom - y, rx, fill });
}

/** @param {number} x */
const file = (x) => String.fromCharCode(97 + x);
/** @param {number} count */
const upTo = (count) => [...Array(count).keys()];

/**
 * Each cell's number and coordinates.
 * @param {number} width
 * @param {number} height
 */
function grid(width, height) {
  return upTo(width * height).map((n) => ({ n, x: n % width, y: Math.floor(n / width) }));
}

/** @type {(width: number, height: number, side: number) => Layout} */
function squares(width, height, side) {
  /** @type {Turn} */
  const at = ([x, y]) => [side * (x - (width - 1) / 2) * 100, side * ((height - 1) / 2 - y) * 100];
  const [right, bottom] = [50 * width + 38, 50 * height + 38];
  /** @type {Layout} */
  const layout = { bounds: around(right, bottom), cells: new Map(), under: [], over: [] };
  layout.under.push(slab(layout.bounds, WOOD.frame));
  for (const { n, x, y } of grid(width, height)) {
    const centre = at([x, y]);
    const corners = box(centre, 50);
    layout.cells.set(n, { name: file(x) + (y + 1), centre, corners, kind: "place" });
    layout.under.push(polygon(corners, { fill: (x + y) % 2 ? WOOD.light : WOOD.dark }));
  }
  layout.under.push(
    ...upTo(width).map((x) => label([at([x, 0])[0], bottom - 21], file(x), 25, WOOD.text)),
    ...upTo(height).map((y) => label([19 - right, at([0, y])[1]], `${y + 1}`, 25, WOOD.text)),
  );
  return layout;
}

/** @type {(right: number, bottom: number) => [Point, Point]} */
function around(right, bottom) {
  return [
    [-right, -bottom],
    [right, bottom],
  ];
}

/** @type {(width: number, height: number, side: number, isUpright: boolean) => Layout} */
function hexagons(width, height, side, isUpright) {
  const [u, v, radius] = [(width - 1) / 2, (height - 1) / 2, 100 / Math.sqrt(3)];
  /** @type {Turn} */
  const stand = ([x, y]) => (isUpright ? [y, x] : [x, y]);
  /** @type {Turn} */
  const at = ([x, y]) => stand([side * (x - u + (y - v) / 2) * 100, side * (y - v) * 1.5 * radius]);
  // The edges are four wedges, which the cells then cover. The sharp corners are cut off.
  const [rim, cut, lastX, lastY] = [1.25, 0.6, width - 1, height - 1];
  /** @type {Point[][]} */
  // prettier-ignore
  const [top, left] = [
    [[0, 0], [-cut, -cut], [0.05, -rim], [lastX + rim, -rim], [lastX, 0]],
    [[0, 0], [-cut, -cut], [-rim, 0.05], [-rim, lastY + rim], [0, lastY]],
  ];
  const wedges = [left, top].flatMap((wedge, isBlack) =>
    [1, -1].map((half) => {
      const corners = wedge.map(at).map(([x, y]) => /** @type {Point} */ ([half * x, half * y]));
      const fill = isBlack ? "#26272b" : "#fbfaf5";
      return polygon(corners, { fill, stroke: "#8d867c", "stroke-width": 4 });
    }),
  );
  const bounds = around(...stand([(u + v / 2 + rim) * 100 + 4, (v + rim) * 1.5 * radius + 4]));
  /** @type {Layout} */
  const layout = { bounds, cells: new Map(), under: wedges, over: [] };
  for (const { n, x, y } of grid(width, height)) {
    const centre = at([x, y]);
    /** @type {Point[]} */
    const corners = upTo(6)
      .map((corner) => (corner * Math.PI) / 3)
      .map((angle) => stand([radius * Math.sin(angle), radius * Math.cos(angle)]))
      .map(([dx, dy]) => [centre[0] + dx, centre[1] + dy]);
    layout.cells.set(n, { name: file(x) + (y + 1), centre, corners, kind: "place" });
    layout.under.push(polygon(corners, { fill: "#e3c48f", stroke: "#8f6f42", "stroke-width": 3 }));
  }
  const size = Math.min(40, 22 + width);
  layout.under.push(
    ...upTo(width).map((x) => label(at([x + 0.1, -0.95]), file(x), size, "#f3f1ea")),
    ...upTo(height).map((y) => label(at([-0.88, y + 0.05]), `${y + 1}`, size, INK)),
  );
  return layout;
}

/** @type {(width: number, height: number, side: number) => Layout} */
function dots(width, height, side) {
  /** @type {Turn} */
  const at = ([x, y]) => [side * (x - (width - 1) / 2) * 80, side * ((height - 1) / 2 - y) * 80];
  const [right, bottom] = [40 * (width - 1) + 75, 40 * (height - 1) + 75];
  /** @type {Layout} */
  const layout = { bounds: around(right, bottom), cells: new Map(), under: [], over: [] };
  layout.under.push(slab(layout.bounds, "#f6eedb"));
  /** @type {(x: number, y: number) => string} */
  const dot = (x, y) => file(Math.floor(x / 2)) + (Math.floor(y / 2) + 1);
  for (const { n, x, y } of grid(width, height)) {
    const centre = at([x, y]);
    if (x % 2 && y % 2) {
      layout.cells.set(n, { name: dot(x, y), centre, corners: box(centre, 80), kind: "box" });
    } else if (x % 2 || y % 2) {
      // A line takes the quarter of each box beside it. Its first and third corners are its ends.
      const [dx, dy] = [x % 2, y % 2];
      /** @type {Point[]} */
      // prettier-ignore
      const corners = [[x - dx, y - dy], [x - dy, y + dx], [x + dx, y + dy], [x + dy, y - dx]];
      const name = `${dot(x, y)}-${dot(x + dx, y + dy)}`;
      layout.cells.set(n, { name, centre, corners: corners.map(at), kind: "line" });
    } else {
      layout.over.push(svg("circle", { cx: centre[0], cy: centre[1], r: 13, fill: INK }));
    }
  }
  /** @param {number} count */
  const even = (count) => upTo(count).filter((n) => n % 2 === 0);
  layout.under.push(
    ...even(width).map((x) => label([at([x, 0])[0], bottom - 26], file(x / 2), 28, "#6b6154")),
    ...even(height).map((y) => label([24 - right, at([0, y])[1]], `${y / 2 + 1}`, 28, "#6b6154")),
  );
  return layout;
}

/** @type {(width: number, height: number, side: number) => Layout} */
function houses(width, height, side) {
  /** @type {Layout} */
  const layout = { bounds: around(57 * width + 12, 205), cells: new Map(), under: [], over: [] };
  layout.under.push(slab(layout.bounds, "#b98a55", 70));
  for (const { n, x, y } of grid(width, height)) {
    const isStore = x === (y ? 0 : width - 1);
    if (!isStore && (x === 0 || x === width - 1)) continue;
    const way = y ? -side : side;
    /** @type {Point} */
    const centre = [side * (x - (width - 1) / 2) * 114, isStore ? 0 : 60 * way];
    const [across, down] = [51, isStore ? 111 : 51];
    const name = isStore ? "" : y ? file(width - 2 - x) : file(x - 1).toUpperCase();
    layout.cells.set(n, {
      name,
      centre,
      corners: box(centre, 55, down + 4),
      kind: isStore ? "store" : "house",
      outward: [0, way * (down + 28)],
    });
    const [topLeft, , bottomRight] = box(centre, across, down);
    layout.under.push(
      slab([topLeft, bottomRight], "#6a4526", across),
      label([centre[0], way * 178], name, 24, "#2f1e0d"),
    );
  }
  return layout;
}

/**
 * @param {Shape} shape
 * @param {boolean} isFlipped Whether the board is turned half round.
 * @param {boolean} isNarrow Whether the screen is, so that a large rhombus should stand on end.
 */
export function layOut([name, width, height], isFlipped, isNarrow = false) {
  const make = { hexagons, dots, houses }[name] ?? squares;
  return make(width, height, isFlipped ? -1 : 1, isNarrow && width + height / 2 > 12);
}
