// A game against an agent, or between two people.

import { follow } from "./api.js";
import { button, chooser, fill, html } from "./dom.js";
import { said, t } from "./phrases.js";
import { prefer, preferred } from "./preferences.js";
import { keepingFocus, pointAt, worth } from "./widgets.js";

/** A reply that came sooner would hide the person's own move. */
const SHORTEST_REPLY = 350;

/**
 * @param {Visit} visit
 * @param {string} agent
 * @param {number} top
 */
async function decision({ line, signal }, agent, top) {
  /** @type {Analysis} */
  let last = {};
  await follow("search", { ...line, agent, top }, signal, (news) => (last = news));
  return last;
}

/** @implements {Panel} */
export class Play {
  element = html("div", { class: "panel" });
  #message = html("p", { class: "message", "aria-live": "polite" });

  /** @param {Visit} visit */
  async show(visit) {
    const { start, about, place, here, course, line, go } = visit;
    const levels = start.levels.map(([name], index) => [name, `${index + 1}. ${said(name)}`]);
    const opponents = [...levels, ...about.agents.map((agent) => [agent, agent])];
    const [opponent] = opponents.find(([name]) => name === preferred("opponent")) ?? levels[0];
    const isPerson = (/** @type {number | null} */ seat) =>
      place.seat === "both" || place.seat === String(seat);
    const isOwnTurn = here.mover !== null && isPerson(here.mover);
    const lastOwn = course.replay.frames.findLastIndex(
      ([, mover], ply) => ply > 0 && ply <= place.at && isPerson(mover),
    );
    const name = levels.some(([level]) => level === opponent) ? said(opponent) : opponent;
    const seated = [0, 1].map((seat) => (isPerson(seat) ? t("human") : name));
    // A seat that changes hands keeps all its names.
    const names = visit.players.map((old, seat) =>
      [...new Set([...old.split(" / "), seated[seat]])].filter(Boolean).join(" / "),
    );
    const players =
      place.seat === "both"
        ? undefined
        : visit.players.map((old, seat) => (seat === here.mover ? names[seat] : old));
    const move = (/** @type {string} */ text, replace = false) =>
      go({ moves: [...line.moves, text], at: Infinity }, { replace, players });
    const seats = [
      ["0", t("First")],
      ["1", t("Second")],
      ["both", t("Both sides")],
    ];
    const choose = (/** @type {string} */ name) => {
      prefer("opponent", name);
      return go({}, { replace: true });
    };
    const undo = () => go({ moves: place.moves.slice(0, lastOwn - 1), at: Infinity });
    const restart = () => go({ moves: [], id: "" }, { source: { ...line, moves: [] } });
    keepingFocus(this.element, () =>
      fill(
        this.element,
        this.#message,
        html(
          "div",
          { class: "row" },
          button(t("Hint"), () => this.#hint(visit, move).catch(visit.fail), {
            disabled: !isOwnTurn,
          }),
          button(t("Undo"), undo, { disabled: lastOwn < 0 }),
          button(t("New game"), restart),
        ),
        html(
          "div",
          { class: "row" },
          chooser(t("Opponent"), opponents, opponent, choose),
          chooser(t("You play"), seats, place.seat, (seat) => go({ seat })),
        ),
      ),
    );
    if (place.seat !== "both") visit.annotate({ names });

    if (here.mover === null) {
      const won = isPerson(Number(course.winner === "second")) ? t("You win!") : t("You lose.");
      const isDecided = course.winner !== "draw" && place.seat !== "both";
      this.#message.textContent = isDecided ? won : t("The game is over.");
    } else if (isOwnTurn) {
      this.#message.textContent = t("Your move, as {0}.", visit.sides[here.mover]);
      visit.invite(move);
    } else if (place.at < place.moves.length) {
      this.#message.textContent = t("This is an earlier position of the game.");
    } else {
      this.#message.textContent = t("Your opponent is thinking…");
      const pause = new Promise((done) => setTimeout(done, SHORTEST_REPLY));
      const [{ best }] = await Promise.all([decision(visit, opponent, 0), pause]);
      visit.signal.throwIfAborted();
      // The reply takes the place of the move before it in the history, so Back takes back both.
      if (best) await move(best, true);
      else this.#message.textContent = t("Your opponent resigns.");
    }
  }

  /**
   * @param {Visit} visit
   * @param {(move: string) => unknown} move
   */
  async #hint(visit, move) {
    this.#message.textContent = t("Looking for a good move…");
    const [best] = (await decision(visit, "hint", 1)).top ?? [];
    if (!best) return;
    this.#message.textContent = t("Hint: {0} ({1})", best.move, worth(best));
    const shown = pointAt(visit.here.legal, [{ move: best.move, kind: "best" }]);
    visit.invite(move, () => shown);
  }
}
