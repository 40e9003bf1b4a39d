// What stands in a cell. Black is light on dark and every other colour dark on light, so that two
// sides differ in more than hue.

import { svg } from "./dom.js";
import { INK, label, polygon } from "./layouts.js";

/** @type {Record<Colour, { dark: string, light: string }>} */
export const SHADES = {
  w: { dark: INK, light: "#fdfcf7" },
  k: { dark: "#232428", light: "#f1f1f1" },
  r: { dark: "#b92d22", light: "#fde3dc" },
  b: { dark: "#1f58ab", light: "#d9e7fb" },
  g: { dark: "#1c7040", light: "#b5e3c2" },
  y: { dark: "#7a5c00", light: "#f8dc6b" },
  e: { dark: "#5b5148", light: "#ddd8d1" },
};

/**
 * The colours of a disc, and of what is written on it.
 * @param {Colour} colour
 */
export function inks(colour) {
  const { dark, light } = SHADES[colour];
  return colour === "k" ? { ground: dark, ink: light } : { ground: light, ink: dark };
}

/**
 * A piece in a square from 0 to 100.
 * @param {Mark} mark
 * @param {Icons} icons
 */
export function piece(mark, icons) {
  const [colour, text] = [mark[0], mark.slice(1)];
  const [kind, d] = (Object.hasOwn(icons, text) && icons[text]) || [];
  const [{ dark, light }, { ground, ink }] = [SHADES[colour], inks(colour)];
  if (kind === "solid") {
    const [fill, stroke] = colour === "w" ? [light, dark] : [dark, colour === "k" ? "#000" : dark];
    return [svg("path", { d, fill, stroke, "stroke-width": 3 })];
  }
  return [
    svg("circle", { cx: 52, cy: 54, r: 40, fill: "#000", opacity: 0.22 }),
    svg("circle", { cx: 50, cy: 50, r: 39, fill: ground, stroke: dark, "stroke-width": 2.5 }),
    kind === "token" && svg("path", { d, fill: "none", stroke: ink, "stroke-width": 7 }),
    !kind && label([50, 50], text, text.length > 2 ? 28 : 42, ink),
  ];
}

/**
 * Seeds lie in a spiral, as in a sunflower, which a store stretches.
 * @param {import("./layouts.js").Cell} cell
 * @param {string} text
 */
function seeds({ centre: [x, y], outward = [0, 0], kind }, text) {
  const count = Math.min(Number(text) || 0, 48);
  const stretch = kind === "store" ? 2.4 : 1;
  const spacing = Math.min(11.5 / Math.sqrt(stretch), 38 / Math.sqrt(count));
  const seed = (/** @type {number} */ n) => {
    const [radius, angle] = [spacing * Math.sqrt(n + 0.4), 2.4 * n];
    const [cx, cy] = [x + radius * Math.cos(angle), y + stretch * radius * Math.sin(angle)];
    return svg("circle", { cx, cy, r: 8.5, fill: "#e9e2c4", stroke: "#4a3a22" });
  };
  const total = label(
    [x + outward[0], y + outward[1]],
    text,
    kind === "store" ? 44 : 36,
    "#1d1207",
  );
  return [...[...Array(count).keys()].map(seed), total];
}

/**
 * @param {import("./layouts.js").Cell} cell
 * @param {Mark} mark
 * @param {Icons} icons
 */
export function contents(cell, mark, icons) {
  const { centre, corners, kind } = cell;
  const place = { transform: `translate(${centre[0] - 50} ${centre[1] - 50})` };
  if (kind === "house" || kind === "store") return seeds(cell, mark.slice(1));
  if (kind === "line") return [stroke(cell, INK, 12)];
  const ground = kind === "box" && polygon(corners, { fill: SHADES[mark[0]].light });
  return [ground, svg("g", place, ...piece(mark, icons))];
}

/**
 * A line of Dots-and-Boxes.
 * @param {import("./layouts.js").Cell} cell
 * @param {string} colour
 * @param {number} width
 */
export function stroke({ corners: [[x1, y1], , [x2, y2]] }, colour, width) {
  return svg("line", { x1, y1, x2, y2, stroke: colour, "stroke-width": width });
}
