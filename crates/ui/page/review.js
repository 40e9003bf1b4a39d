// Each move of the line beside the best one, and the moves that lost most.

import { follow } from "./api.js";
import { button, fill, html } from "./dom.js";
import { t } from "./phrases.js";
import { analyst, analystChooser, keepingFocus, lineOf, pointAt } from "./widgets.js";

/** @param {number} loss Less than a tenth is within the noise of a short search. */
function signOf(loss) {
  return loss >= 0.6 ? "??" : loss >= 0.3 ? "?" : loss >= 0.1 ? "?!" : "";
}

/** @implements {Panel} */
export class Review {
  element = html("div", { class: "panel" });
  /** Finished reviews, by their requests. @type {Map<string, Judged[]>} */
  #known = new Map();
  /** It goes on while the user steps through the game. @type {{ key: string, moves: Judged[], control: AbortController } | undefined} */
  #running;
  /** @type {Visit | undefined} */
  #visit;

  leave() {
    this.#running?.control.abort();
    this.#running = undefined;
  }

  /** @param {Visit} visit */
  async show(visit) {
    const { game, position, moves } = visit.place;
    const request = { game, position, moves, agent: analyst(visit.about, "review") };
    const key = JSON.stringify(request);
    this.#visit = visit;
    if (this.#running?.key !== key) this.leave();
    const found = this.#known.get(key) ?? this.#running?.moves;
    this.#draw(visit, found ?? []);
    if (found || !moves.length) return;

    const running = { key, moves: /** @type {Judged[]} */ ([]), control: new AbortController() };
    this.#running = running;
    try {
      await follow("review", request, running.control.signal, (judged) => {
        running.moves.push(judged);
        if (this.#visit && !this.#visit.signal.aborted) this.#draw(this.#visit, running.moves);
      });
      this.#known.set(key, running.moves);
    } finally {
      if (this.#running === running) this.#running = undefined;
    }
  }

  /**
   * @param {Visit} visit
   * @param {Judged[]} judged
   */
  #draw(visit, judged) {
    const { place, here, go } = visit;
    const signs = ["", ...judged.map((it) => signOf(it.loss))];
    visit.annotate({ values: [null, ...judged.map((it) => it.value)], signs, hasTwoJudges: false });

    /** @type {(it: Judged) => (shown: number) => unknown} */
    const tryBetter = (it) => (shown) => {
      const moves = [
        ...place.moves.slice(0, it.ply - 1),
        ...(it.line.length ? it.line : [it.best]),
      ];
      return go({ mode: "analyse", moves, at: it.ply - 1 + shown });
    };
    const mistakes = judged.filter((it) => signs[it.ply]);
    const worst = mistakes.sort((a, b) => b.loss - a.loss).slice(0, 5);
    const row = (/** @type {Judged} */ it) =>
      html(
        "li",
        {},
        button(
          `${it.ply}. ${it.move}${signs[it.ply]}`,
          () => go({ at: it.ply - 1 }, { replace: true }),
          {
            "aria-pressed": String(place.at === it.ply - 1),
          },
        ),
        html(
          "span",
          {},
          t("Lost {0}. Better:", it.loss.toFixed(2)),
          lineOf(it.line.length ? it.line.slice(0, 4) : [it.best], tryBetter(it)),
        ),
      );
    const count = place.moves.length;
    let message = worst.length ? t("The moves that lost most:") : t("No move lost much.");
    if (judged.length < count) message = t("Reviewing move {0} of {1}…", judged.length + 1, count);
    if (!count) message = t("Play or open a game first.");
    keepingFocus(this.element, () =>
      fill(
        this.element,
        analystChooser(visit),
        html("p", { class: "message" }, message),
        html("ol", { class: "lines mistakes" }, ...worst.map(row)),
      ),
    );

    const next = judged[place.at];
    const shown = pointAt(
      here.legal,
      next && signs[next.ply]
        ? [
            { move: next.best, kind: "best" },
            { move: next.move, kind: "played", text: signs[next.ply] },
          ]
        : [],
    );
    const tryMove = (/** @type {string} */ move) =>
      go({ mode: "analyse", moves: [...visit.line.moves, move], at: Infinity });
    visit.invite(tryMove, () => shown);
  }
}
