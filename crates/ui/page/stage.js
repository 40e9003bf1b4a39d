// Entering a move: by picking its cells in turn, by a button where cells do not tell, or by typing.

import { button, fill, html } from "./dom.js";
import { said, t } from "./phrases.js";
import { Viewer } from "./viewer.js";

/** More choices than this are better typed. */
const MOST_BUTTONS = 60;

export class Stage {
  /** The moves that need a button, and the field for typing one. */
  entry = html("div", { class: "entry" });
  #choices = html("span", { class: "row" });
  #typed = html("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  /** @type {Legal[]} */
  #legal = [];
  /** @type {number[]} */
  #picked = [];
  /** @type {((move: string) => unknown) | null} */
  #onMove = null;
  /** @type {(picked: number[]) => Overlay} */
  #decor = () => ({});

  /** @param {(ply: number) => unknown} onStep */
  constructor(onStep) {
    this.viewer = new Viewer(onStep);
    this.#typed.placeholder = this.#typed.ariaLabel = t("Type a move");
    this.#typed.addEventListener("keydown", (event) => {
      const move = this.#typed.value.replace(/\s+/g, "");
      if (event.key !== "Enter" || !move || !this.#onMove) return;
      this.#typed.value = "";
      this.#onMove(move);
    });
    this.viewer.board.addEventListener("keydown", ({ key }) => key === "Escape" && this.#pick());
    fill(this.entry, this.#choices, this.#typed);
  }

  /**
   * Begins a new position, in which nothing can be entered until a panel invites that.
   * @param {Legal[]} legal
   */
  reset(legal) {
    [this.#legal, this.#picked] = [legal, []];
    this.invite(null);
  }

  /** @type {Visit["invite"]} */
  invite = (onMove, decor = () => ({})) => {
    [this.#onMove, this.#decor] = [onMove, decor];
    this.#draw();
  };

  #candidates() {
    const legal = this.#onMove ? this.#legal : [];
    return legal.filter(({ path }) => this.#picked.every((cell, n) => path[n] === cell));
  }

  /** @param {number} [cell] */
  #pick(cell) {
    const goesOn = this.#candidates().some(({ path }) => path[this.#picked.length] === cell);
    // A pick that does not go on with the move begins another, or else takes the first back.
    if (cell === undefined || (!goesOn && cell === this.#picked[0])) this.#picked = [];
    else this.#picked = goesOn ? [...this.#picked, cell] : [cell];
    const candidates = this.#candidates();
    const [only] = candidates;
    if (cell !== undefined && candidates.length === 1 && only.path.length === this.#picked.length) {
      this.#play(only.move);
    } else {
      this.#draw();
    }
  }

  /** @param {string} move */
  #play(move) {
    const onMove = this.#onMove;
    // A second click must not land before the new position has come.
    this.#onMove = null;
    onMove?.(move);
  }

  #draw() {
    const [picked, candidates] = [this.#picked, this.#candidates()];
    const targets = new Set(
      candidates.flatMap(({ path }) => path.slice(picked.length, picked.length + 1)),
    );
    if (picked.length === 1)
      this.#legal.forEach(({ path }) => path.length > 1 && targets.add(path[0]));

    /** @type {Overlay} */
    const overlay = { picked, targets: [...targets], onPick: (cell) => this.#pick(cell) };
    const mark = this.viewer.scene?.marks.get(picked[0]);
    if (mark && picked.length > 1) {
      // An amazon stands where she has slid while her arrow is aimed.
      overlay.marks = new Map(this.viewer.scene?.marks);
      overlay.marks.delete(picked[0]);
      overlay.marks.set(picked[1], mark);
    }
    this.viewer.decorate({ ...overlay, ...this.#decor(picked) });

    const whole = candidates
      .filter(({ path }) => path.length === picked.length)
      .map((it) => it.move);
    if (whole.join(" ") === this.#choices.dataset.moves) return;
    this.#choices.dataset.moves = whole.join(" ");
    const choice = (/** @type {string} */ move) =>
      button(said(move), () => this.#play(move), { class: "primary" });
    fill(this.#choices, ...whole.slice(0, MOST_BUTTONS).map(choice));
  }
}
