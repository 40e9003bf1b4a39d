// The best moves in the position on the board, as the search finds them.

import { follow } from "./api.js";
import { button, fill, html } from "./dom.js";
import { signed, t } from "./phrases.js";
import {
  analyst,
  analystChooser,
  grouped,
  keepingFocus,
  lineOf,
  pointAt,
  worth,
} from "./widgets.js";

const MOVES = 4;

/** @param {Ranked} ranked */
function badgeText({ value, proven }) {
  return value == null ? "" : signed(value, proven ? 0 : 2);
}

/** @implements {Panel} */
export class Analyse {
  element = html("div", { class: "panel" });
  #isOn = true;
  #lines = html("ol", { class: "lines" });
  #effort = html("p", { class: "note" });

  /** @param {Visit} visit */
  async show(visit) {
    const { here, line, signal } = visit;
    const toggle = () => {
      this.#isOn = !this.#isOn;
      return visit.go({}, { replace: true });
    };
    const power = button(t("Search"), toggle, { "aria-pressed": String(this.#isOn) });
    const settings = html("div", { class: "row" }, power, analystChooser(visit));
    keepingFocus(this.element, () => fill(this.element, settings, this.#lines, this.#effort));
    fill(this.#lines);
    this.#effort.textContent = "";
    const play = (/** @type {string} */ move) => visit.play([move]);
    visit.invite(play);
    if (!this.#isOn || here.mover === null) return;

    const side = visit.sides[here.mover];
    this.#effort.textContent = t("Searching…");
    const request = { ...line, agent: analyst(visit.about, "analysis"), top: MOVES };
    await follow("search", request, signal, ({ top: found = [], nodes = 0, depth }) => {
      // A proof ends the search, and leaves the other moves half judged.
      const top = found.filter((it) => it.proven || !found[0].proven);
      const row = (/** @type {Ranked} */ it) =>
        html(
          "li",
          {},
          html("b", {}, worth(it)),
          lineOf(it.line, (shown) => visit.play(it.line, shown)),
        );
      keepingFocus(this.#lines, () => fill(this.#lines, ...top.map(row)));
      this.#effort.textContent = [
        t("Values are for {0}, from −1 (lost) to +1 (won).", side),
        depth ? t("Depth {0}.", depth) : "",
        t("Nodes: {0}.", grouped(nodes)),
      ].join(" ");
      const shown = pointAt(
        here.legal,
        top.map((it, rank) => ({
          move: it.move,
          kind: rank ? "other" : "best",
          text: badgeText(it),
        })),
      );
      visit.invite(play, (picked) => (picked.length ? {} : shown));
    });
  }
}
