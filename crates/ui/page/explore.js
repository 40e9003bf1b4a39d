// What the solver proves of each move, and the theory's reason on the board.

import { follow } from "./api.js";
import { button, fill, html } from "./dom.js";
import { said, t } from "./phrases.js";
import { SHADES } from "./pieces.js";
import { grouped, keepingFocus, lineOf } from "./widgets.js";

/** A cell shows the first of these that any move through it has. @type {Badge["kind"][]} */
const PRECEDENCE = ["best", "won", "unknown", "drawn", "lost"];
const MOST_LISTED = 40;

/**
 * In a game that is played for a margin, the moves that keep it stand out from the others.
 * @param {Solved} solved
 * @param {Answer} answer
 * @returns {Badge["kind"]}
 */
function kindOf({ result, optimal }, { margin }) {
  return margin !== undefined && optimal && result === "won" ? "best" : result;
}

/**
 * The cells that can be picked next, each with the best that can come of it.
 * @param {Legal[]} legal
 * @param {Answer} answer
 * @param {number[]} picked
 */
function verdicts(legal, answer, picked) {
  const kinds = new Map(answer.moves?.map((solved) => [solved.move, kindOf(solved, answer)]));
  /** @type {Map<number, number>} */
  const ranks = new Map();
  for (const { move, path } of legal) {
    const cell = path[picked.length];
    if (cell === undefined || picked.some((it, n) => path[n] !== it)) continue;
    const rank = PRECEDENCE.indexOf(kinds.get(move) ?? "unknown");
    ranks.set(cell, Math.min(rank, ranks.get(cell) ?? rank));
  }
  return [...ranks].map(([cell, rank]) => ({ cell, kind: PRECEDENCE[rank] }));
}

/**
 * @param {Answer} answer
 * @param {string[]} sides
 */
function outcome({ proven, margin }, sides) {
  if (!proven) return t("The winner is not known yet.");
  if (proven === "draw") return t("Proved: a draw.");
  // A swap changes the sides, and never the seats.
  const side = proven === "first" ? t("{0} (first)", sides[0]) : t("{0} (second)", sides[1]);
  return margin
    ? t("Proved: {0} wins by {1}.", side, Math.abs(margin))
    : t("Proved: {0} wins.", side);
}

/** @param {NonNullable<Solving["reason"]>} reason */
function legend({ sentences, areas }) {
  const meanings = new Map(areas.map((area) => [area.meaning, area]));
  const entry = (/** @type {Area} */ { sign, colour, meaning }) => {
    const swatch = html("b", { class: "swatch" }, sign);
    Object.assign(swatch.style, { color: SHADES[colour].dark, background: SHADES[colour].light });
    return html("li", {}, swatch, said(meaning));
  };
  const entries = html("ul", { class: "legend" }, ...[...meanings.values()].map(entry));
  return html("div", { class: "reason" }, html("p", {}, sentences.map(said).join(" ")), entries);
}

/** @implements {Panel} */
export class Explore {
  element = html("div", { class: "panel" });
  /** The last refutation, and the line that ends with it. */
  #refuted = { line: "", sentence: "" };

  /** @param {Visit} visit */
  async show(visit) {
    /** @type {Solving} */
    const known = {};
    this.#draw(visit, known);
    if (visit.here.mover === null) return;
    await follow("solve", visit.line, visit.signal, (news) =>
      this.#draw(visit, Object.assign(known, news)),
    );
  }

  /**
   * Plays a move and, if it is a bad one, the reply that shows that.
   * @param {Visit} visit
   * @param {Answer | undefined} answer
   * @param {string} move
   */
  #tryMove(visit, answer, move) {
    const reply = answer?.moves?.find((solved) => solved.move === move)?.refutation ?? [];
    this.#refuted = {
      line: JSON.stringify({ ...visit.line, moves: [...visit.line.moves, move, ...reply] }),
      sentence: reply.length ? t("{0} is refuted by {1}.", move, reply.join(" ")) : "",
    };
    return visit.play([move, ...reply]);
  }

  /**
   * @param {Visit} visit
   * @param {Solving} known
   */
  #draw(visit, { answer, reason, nodes = 0, settled = 0 }) {
    const tryMove = (/** @type {string} */ move) => this.#tryMove(visit, answer, move);
    visit.invite(tryMove, (picked) => ({
      areas: reason?.areas,
      badges: answer && verdicts(visit.here.legal, answer, picked),
    }));

    const groups = /** @type {const} */ ([
      ["best", `☆ ${t("Keep the margin")}`],
      ["won", `✓ ${t("Won")}`],
      ["drawn", `= ${t("Drawn")}`],
      ["lost", `✕ ${t("Lost")}`],
      ["unknown", `? ${t("Not known yet")}`],
    ]).map(([kind, name]) => {
      const moves = answer?.moves?.filter((solved) => kindOf(solved, answer) === kind) ?? [];
      const listed = moves.slice(0, kind === "unknown" ? 0 : MOST_LISTED);
      const links = listed.map(({ move }) => button(move, () => tryMove(move), { class: "link" }));
      const rest = listed.length > 0 && listed.length < moves.length && "…";
      const heading = html("b", {}, `${name} (${moves.length})`);
      return moves.length > 0 && html("p", { class: `fate ${kind}` }, heading, ...links, rest);
    });
    const isOver = visit.here.mover === null;
    const message = answer
      ? outcome(answer, visit.sides)
      : isOver
        ? t("The game is over.")
        : t("Solving…");
    const share = Math.floor(100 * settled);
    const { line, sentence } = this.#refuted;
    const best = answer?.line ?? [];
    keepingFocus(this.element, () =>
      fill(
        this.element,
        line === JSON.stringify(visit.line) &&
          sentence &&
          html("p", { class: "refuted" }, sentence),
        html("p", { class: "message" }, message),
        answer &&
          !answer.winner &&
          html(
            "p",
            { class: "note" },
            t(
              "Solving… Nodes: {0}. Settled: about {1}%. A large board may never finish.",
              grouped(nodes),
              share,
            ),
          ),
        reason && legend(reason),
        ...groups,
        best.length > 0 &&
          html(
            "p",
            { class: "fate" },
            html("b", {}, t("Best play")),
            lineOf(best, (shown) => visit.play(best, shown)),
          ),
      ),
    );
  }
}
