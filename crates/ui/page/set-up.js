// Setting up a position, on the board or as text.

import { ask } from "./api.js";
import { button, chooser, fill, html, svg } from "./dom.js";
import { layOut } from "./layouts.js";
import { said, t } from "./phrases.js";
import { piece } from "./pieces.js";
import { sceneAt } from "./replay.js";

/** The marks on a board that is being set up. */
class Draft {
  /** @param {Scene} scene */
  constructor({ shape, marks }) {
    this.cells = layOut(shape, false).cells;
    this.marks = new Map(marks);
    this.stores = this.#all("store");
  }

  /** @param {import("./layouts.js").Cell["kind"]} kind */
  #all(kind) {
    return [...this.cells].filter(([, cell]) => cell.kind === kind).map(([number]) => number);
  }

  /** @param {number} cell */
  #seeds(cell) {
    return Number(this.marks.get(cell)?.slice(1) ?? 0);
  }

  /**
   * Seeds go to the emptier store and come from the fuller one, so their total stays right.
   * @param {number} cell
   * @param {number} gain 1 or −1.
   */
  #sow(cell, gain) {
    const stores = this.stores.filter((store) => store !== cell);
    const [store] = stores.sort((a, b) => gain * (this.#seeds(b) - this.#seeds(a)));
    if (this.#seeds(cell) + gain < 0) return;
    this.marks.set(cell, `e${this.#seeds(cell) + gain}`);
    this.marks.set(store, `e${Math.max(0, this.#seeds(store) - gain)}`);
  }

  /**
   * @param {number} cell
   * @param {string} brush A mark, nothing, or for seeds `+` or `−`.
   */
  paint(cell, brush) {
    if (this.stores.length) return this.#sow(cell, brush === "+" ? 1 : -1);
    const old = this.marks.get(cell);
    // A line is drawn and rubbed out with any brush.
    const mark = this.cells.get(cell)?.kind === "line" ? !old && "e|" : old !== brush && brush;
    if (mark) this.marks.set(cell, mark);
    else this.marks.delete(cell);
  }

  clear() {
    if (!this.stores.length) this.marks.clear();
    for (const house of this.#all("house")) while (this.#seeds(house)) this.#sow(house, -1);
  }

  /**
   * Takes the owners that the game has given to the closed boxes.
   * @param {Scene} scene
   */
  takeBoxes({ marks }) {
    for (const box of this.#all("box")) {
      this.marks.delete(box);
      this.paint(box, marks.get(box) ?? "");
    }
  }
}

/** @implements {Panel} */
export class SetUp {
  element = html("div", { class: "panel" });

  /** @param {Visit} visit */
  show(visit) {
    const { about, here, scene, course, signal } = visit;
    // A position that is made on the board has the sides of the start, whatever has been swapped since.
    const sides = sceneAt(course.look, { frames: [] }, 0).players;
    /** @type {(scene: Scene, mover: number | null) => string} */
    const seatAtStart = ({ players }, mover) =>
      String(sides.findIndex(([name]) => name === players[mover ?? 0][0]));
    let draft = new Draft(scene);
    const pieces = (about.editor?.palette ?? []).filter(
      (mark) => scene.shape[0] !== "dots" || mark[0] !== "e",
    );
    pieces.sort((a, b) => Number(b[0] === sides[0][1]) - Number(a[0] === sides[0][1]));
    const brushes = draft.stores.length ? ["+", "−"] : [...pieces, ""];
    let [brush, edits, checked] = [brushes[0], 0, Promise.resolve()];

    const text = html("input", {
      value: here.text,
      "aria-label": t("Position"),
      spellcheck: "false",
    });
    const fault = html("p", { class: "fault", "aria-live": "polite" });
    const choices = sides.map(([name], seat) => [String(seat), said(name)]);
    const turn = chooser(t("To move"), choices, seatAtStart(scene, here.mover), () =>
      update(false),
    );
    const mover = /** @type {HTMLSelectElement} */ (turn.querySelector("select"));

    const draw = () => {
      const targets = about.editor ? [...draft.cells.keys()] : [];
      const onPick = (/** @type {number | undefined} */ cell) => {
        if (cell === undefined) return;
        draft.paint(cell, brush);
        update(false);
      };
      visit.invite(null, () => ({ marks: draft.marks, targets, isQuiet: true, onPick }));
    };
    /** Makes the text follow the board, or the board follow text that was typed. @param {boolean} isTyped */
    const check = async (isTyped) => {
      const [edit, game] = [++edits, about.spec];
      const marks = Object.fromEntries(draft.marks);
      const position = isTyped
        ? text.value
        : await ask("set-up", { game, marks, mover: Number(mover.value) }, signal);
      if (edit !== edits) return;
      if (!isTyped) text.value = position;
      const line = { game, position, moves: [] };
      try {
        const [read, next] = await Promise.all([
          ask("line", line, signal),
          ask("position", line, signal),
        ]);
        const found = sceneAt(read.look, read.replay, 0);
        if (edit !== edits) return;
        fault.textContent = "";
        if (String(found.shape) !== String(scene.shape)) return;
        if (isTyped) [draft, mover.value] = [new Draft(found), seatAtStart(found, next.mover)];
        else draft.takeBoxes(found);
        draw();
      } catch (error) {
        if (edit === edits && error instanceof Error) fault.textContent = error.message;
      }
    };
    const update = (/** @type {boolean} */ isTyped) => {
      draw();
      checked = check(isTyped).catch(visit.fail);
    };
    const done = async () => {
      await checked;
      if (!fault.textContent)
        await visit.go({ mode: "analyse", position: text.value, moves: [], id: "" });
    };
    const clear = () => {
      draft.clear();
      update(false);
    };
    text.addEventListener("input", () => update(true));
    text.addEventListener("keydown", ({ key }) => key === "Enter" && done());

    const tools = brushes.map((mark) => {
      const tool = button(mark.length > 1 ? "" : mark || t("Erase"), () => {
        brush = mark;
        tools.forEach((other) => (other.ariaPressed = String(other === tool)));
      });
      tool.ariaPressed = String(mark === brush);
      if (mark.length > 1) {
        const view = { viewBox: "0 0 100 100", "text-anchor": "middle" };
        tool.ariaLabel = mark.slice(1);
        tool.append(svg("svg", view, ...piece(mark, course.look.icons)));
      }
      return tool;
    });
    const cancel = button(t("Cancel"), () => visit.go({ mode: "analyse" }));
    fill(
      this.element,
      about.editor && html("div", { class: "row palette" }, ...tools),
      about.editor && html("div", { class: "row" }, turn, button(t("Clear"), clear)),
      html("label", { class: "field" }, html("span", {}, t("Position")), text),
      fault,
      html("div", { class: "row" }, button(t("Done"), done, { class: "primary" }), cancel),
    );
    draw();
  }
}
