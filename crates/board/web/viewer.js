// A game to step through. It makes the parts, and the report or the page of `ui` arranges them.

import { drawBoard } from "./board.js";
import { button, download, fill, html, svg } from "./dom.js";
import { drawGraph } from "./graph.js";
import { said, signed, t } from "./phrases.js";
import { piece } from "./pieces.js";
import { sceneAt } from "./replay.js";

const NARROW = matchMedia("(max-width: 520px) and (orientation: portrait)");

/** @param {string | null | undefined} ending */
function forfeit(ending) {
  if (!ending || ending === "normal") return undefined;
  const known = new Map([
    ["resign", t("The loser resigned.")],
    ["time", t("The loser ran out of time.")],
    ["illegal", t("The loser made an illegal move.")],
    ["crash", t("The loser crashed.")],
  ]);
  return known.get(ending) ?? ending;
}

export class Viewer {
  board = html("div", { class: "board" });
  /** The board, between its players. */
  stage = html("div", { class: "stage" });
  status = html("p", { class: "status", "aria-live": "polite" });
  graph = html("div", { class: "graph" });
  moves = html("div", { class: "moves" });
  isFlipped = false;
  isNumbered = false;
  ply = 0;

  #seats = [0, 1].map(() => html("div", { class: "seat" }));
  #caption = html("p", { class: "caption" });
  /** @type {{ shown: Shown, scene: Scene } | undefined} */
  #current;
  /** @type {Overlay} */
  #overlay = {};
  /** The target that last had the keyboard's focus, which a new drawing gives back. */
  #cursor = "";
  #onStep;

  /** @param {(ply: number) => unknown} onStep Hears which move the user wants to see. */
  constructor(onStep) {
    this.#onStep = onStep;
    /** @type {(path: string, name: string, key: string) => HTMLElement} */
    const step = (d, name, key) => {
      const stepper = button("", () => this.#press(key), { "aria-label": name, title: name });
      stepper.append(svg("svg", { viewBox: "0 0 20 20" }, svg("path", { d })));
      return stepper;
    };
    const numbers = button(t("Numbers"), () => {
      numbers.ariaPressed = String((this.isNumbered = !this.isNumbered));
      this.#draw();
    });
    numbers.ariaPressed = "false";
    this.controls = html(
      "div",
      { class: "controls" },
      step("M4 4h2v12H4ZM16 4v12L7 10Z", t("Start"), "Home"),
      step("M14 4v12L5 10Z", t("Back"), "ArrowLeft"),
      step("M6 4v12l9-6Z", t("Next"), "ArrowRight"),
      step("M14 4h2v12h-2ZM4 4v12l9-6Z", t("End"), "End"),
      numbers,
      button(t("Flip"), () => this.flip(!this.isFlipped)),
      button("SVG", () => this.#save(), { title: t("Save the board, with move numbers") }),
    );
    NARROW.addEventListener("change", () => this.#draw());
    this.board.tabIndex = -1;
    this.board.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGElement) this.#cursor = target.dataset.target ?? "";
    });
    const seats = html("div", { class: "seats" }, ...this.#seats);
    fill(this.stage, seats, this.board, this.#caption, this.controls);
  }

  /** The position on the board. */
  get scene() {
    return this.#current?.scene;
  }

  /**
   * @param {Shown} shown
   * @param {number} ply
   */
  show(shown, ply) {
    const { frames } = shown.replay;
    this.ply = Math.max(0, Math.min(ply, frames.length - 1));
    const scene = sceneAt(shown.look, shown.replay, this.ply);
    this.#current = { shown, scene };
    this.#caption.textContent = said(scene.caption);
    this.status.textContent = this.#describe(shown, scene);
    this.seat(frames[this.ply + 1]?.[1]);
    this.#draw();
    this.#list(shown);
    // A swap gives the seats other sides than they began with, so the seats are named too.
    const [first, second] = sceneAt(shown.look, shown.replay, frames.length - 1).players.map(
      ([name]) => said(name),
    );
    const names = shown.names ?? [t("{0} (first)", first), t("{0} (second)", second)];
    fill(this.graph, drawGraph(shown, this.ply, names, this.#onStep));
  }

  /** @param {Overlay} overlay */
  decorate(overlay) {
    this.#overlay = overlay;
    this.#draw();
  }

  /** @param {boolean} isFlipped */
  flip(isFlipped) {
    this.isFlipped = isFlipped;
    this.#draw();
  }

  /**
   * Shows the players, and which of them is to move.
   * @param {number | null | undefined} mover
   */
  seat(mover) {
    if (!this.#current) return;
    const { shown, scene } = this.#current;
    scene.players.forEach(([side, colour], seat) => {
      const name = shown.names?.[seat];
      this.#seats[seat].classList.toggle("moving", seat === mover);
      fill(
        this.#seats[seat],
        svg("svg", { viewBox: "0 0 100 100" }, ...piece(colour, {})),
        html("span", { class: "who" }, html("b", {}, said(side)), name && ` ${name}`),
        scene.score && html("b", { class: "score" }, String(scene.score[seat])),
        html("span", { class: "turn" }, seat === mover && t("to move")),
      );
    });
  }

  /**
   * Steps if this is a key that does.
   * @param {KeyboardEvent} event
   */
  handle(event) {
    const isTyping =
      event.target instanceof Element && event.target.closest("input, select, textarea");
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    if (this.#press(event.key)) event.preventDefault();
  }

  /** @param {string} key */
  #press(key) {
    const last = (this.#current?.shown.replay.frames.length ?? 1) - 1;
    const wanted = { Home: 0, ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, End: last }[key];
    if (wanted === undefined) return false;
    if (wanted >= 0 && wanted <= last && wanted !== this.ply) this.#onStep(wanted);
    return true;
  }

  #draw() {
    if (!this.#current) return;
    const { shown, scene } = this.#current;
    const hadFocus = this.board.contains(document.activeElement);
    const view = {
      isFlipped: this.isFlipped,
      isNumbered: this.isNumbered,
      isNarrow: NARROW.matches,
    };
    const drawn = drawBoard(scene, shown.look.icons, { ...this.#overlay, ...view });
    drawn.setAttribute("role", "group");
    drawn.setAttribute("aria-label", t("The board after move {0}", this.ply));
    // The board itself holds the focus while it has no target, as when the opponent thinks.
    if (hadFocus) this.board.focus({ preventScroll: true });
    fill(this.board, drawn);
    const targets = [...drawn.querySelectorAll(".target")].filter((it) => it instanceof SVGElement);
    const distance = (/** @type {SVGElement} */ it) =>
      Math.abs(Number(it.dataset.target) - Number(this.#cursor));
    if (hadFocus)
      targets.sort((a, b) => distance(a) - distance(b))[0]?.focus({ preventScroll: true });
  }

  #save() {
    if (!this.#current) return;
    const { shown, scene } = this.#current;
    const { areas, arrows, badges } = this.#overlay;
    const overlay = { areas, arrows, badges, isFlipped: this.isFlipped, isNumbered: true };
    download("board.svg", drawBoard({ ...scene, last: [] }, shown.look.icons, overlay));
  }

  /**
   * @param {Shown} shown
   * @param {Scene} scene
   */
  #describe({ look, replay, names, winner, ending, given = 0, values }, { players, score }) {
    const [ply, last] = [this.ply, replay.frames.length - 1];
    const [move, mover] = replay.frames[ply];
    const before = sceneAt(look, replay, ply - 1).players;
    const name = (/** @type {number} */ seat, sides = players) =>
      names?.[seat] ?? said(sides[seat][0]);
    const value = values?.[ply];
    const sentences = [
      !ply && t("The start."),
      ply > 0 &&
        ply <= given &&
        t("Move {0} of {1}: {2}, from the opening and no agent's choice.", ply, last, move),
      ply > given && t("Move {0} of {1}: {2}, by {3}.", ply, last, move, name(mover, before)),
      value != null && t("Value: {0}.", signed(value)),
    ];
    if (ply === last && replay.fault) {
      sentences.push(`${replay.fault}.`);
    } else if (ply === last && winner) {
      const seat = Number(winner === "second");
      sentences.push(
        winner === "draw" ? t("A draw.") : t("{0} wins.", name(seat)),
        Boolean(score) &&
          !forfeit(ending) &&
          t("Score: {0}–{1}.", score?.[seat] ?? 0, score?.[1 - seat] ?? 0),
        forfeit(ending) ?? said(replay.rule ?? ""),
      );
    }
    return sentences.filter(Boolean).join(" ");
  }

  /** @param {Shown} shown */
  #list({ replay, given = 0, values = [], signs = [], variations = [] }) {
    const hadFocus = this.moves.contains(document.activeElement);
    const items = replay.frames.flatMap(([move, mover], ply) => {
      if (!ply) return [];
      const value = values[ply];
      const item = button("", () => this.#onStep(ply), {
        class: `move ${mover ? "second" : "first"} ${ply <= given ? "given" : ""}`,
        "aria-current": ply === this.ply && "step",
        tabindex: ply === Math.max(this.ply, 1) ? 0 : -1,
      });
      fill(
        item,
        html("small", {}, `${ply}`),
        html("span", { class: "notation" }, move),
        signs[ply] && html("b", {}, signs[ply]),
        ply <= given && html("small", {}, t("opening")),
        value != null && html("small", { class: "value" }, signed(value)),
      );
      const others = (variations[ply] ?? []).map((other) =>
        button(`(${other.move})`, other.choose, { class: "variation", title: t("Variation") }),
      );
      return [item, ...others];
    });
    fill(this.moves, ...items);
    const current = this.moves.querySelector("[aria-current]");
    if (!(current instanceof HTMLElement)) return;
    this.moves.scrollTop = current.offsetTop - this.moves.clientHeight / 2;
    if (hadFocus) current.focus({ preventScroll: true });
  }
}
