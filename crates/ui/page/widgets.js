// What several panels have in common.

import { button, chooser, html } from "./dom.js";
import { signed, t } from "./phrases.js";
import { prefer, preferred } from "./preferences.js";

/**
 * A move's value, or a word for what is proved.
 * @param {Ranked} ranked
 */
export function worth({ value, proven }) {
  if (proven === "draw") return t("draws");
  if (proven) return (value ?? 0) > 0 ? t("wins") : t("loses");
  return value == null ? "" : signed(value);
}

/**
 * Moves on the board, best first. A badge stands where a piece lands, after an arrow if it travels.
 * @param {Legal[]} legal
 * @param {{ move: string, kind: Badge["kind"], text?: string }[]} moves
 * @returns {Overlay}
 */
export function pointAt(legal, moves) {
  /** @type {Required<Pick<Overlay, "arrows" | "badges">>} */
  const { arrows, badges } = { arrows: [], badges: [] };
  for (const { move, kind, text } of moves) {
    const path = legal.find((it) => it.move === move)?.path ?? [];
    const cell = path[Math.min(path.length, 2) - 1];
    if (cell === undefined || badges.some((badge) => badge.cell === cell)) continue;
    badges.push({ cell, kind, text });
    arrows.unshift({ path: kind === "other" ? path.slice(0, 2) : path, kind });
  }
  return { arrows, badges };
}

/**
 * A line of play, in which a click on a move plays the line up to it.
 * @param {string[]} moves
 * @param {(shown: number) => unknown} onChoose
 */
export function lineOf(moves, onChoose) {
  const step = (/** @type {string} */ move, /** @type {number} */ index) =>
    button(move, () => onChoose(index + 1), { class: "link", tabindex: index ? -1 : 0 });
  return html("span", { class: "line" }, ...moves.slice(0, 12).map(step));
}

/**
 * The user's own agent, if one is chosen that plays this game, or else the page's own for the job.
 * @param {About} about
 * @param {string} job
 */
export function analyst({ agents }, job) {
  return agents.find((agent) => agent === preferred("analyst")) ?? job;
}

/** @param {Visit} visit */
export function analystChooser({ about, go }) {
  if (!about.agents.length) return undefined;
  const choices = [["", "best"], ...about.agents.map((agent) => [agent, agent])];
  return chooser(t("Agent"), choices, analyst(about, ""), (agent) => {
    prefer("analyst", agent);
    return go({}, { replace: true });
  });
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString(document.documentElement.lang);
}

/**
 * Rebuilds part of the page, and gives the focus back to the control that now stands in the same place.
 * @param {Element} element
 * @param {() => void} rebuild
 */
export function keepingFocus(element, rebuild) {
  const controls = () => [...element.querySelectorAll("button, select, input")];
  const place = controls().findIndex((control) => control === document.activeElement);
  rebuild();
  const control = controls()[place];
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}
