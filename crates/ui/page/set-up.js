// Setting up a position, on the board or as text.

import { ask } from "./api.js";
import { button, chooser, fill, html, svg } from "./dom.js";
import { layOut } from "./layouts.js";
import { t } from "./phrases.js";
import { piece } from "./pieces.js";

/** @implements {Panel} */
export class SetUp {
  element = html("div", { class: "panel" });

  /** @param {Visit} visit */
  show(visit) {
    const { about, here, scene, course, signal } = visit;
    const { cells } = layOut(scene.shape, false);
    const palette = about.editor?.palette ?? [];
    const kinds = new Set([...cells.values()].map((cell) => cell.kind));
    // Lines are drawn and rubbed out by a click, and need no brush.
    const pieces = palette.filter((mark) => !kinds.has("line") || mark[0] !== "e");
    const brushes = kinds.has("house") ? ["+", "−"] : [...pieces, ""];
    const marks = new Map(scene.marks);
    let [brush, mover] = [brushes[0], here.mover ?? 0];
    let [edits, checked] = [0, Promise.resolve()];
    const text = html("input", {
      value: here.text,
      "aria-label": t("Position"),
      spellcheck: "false",
    });
    const fault = html("p", { class: "fault", "aria-live": "polite" });

    const draw = () => {
      const targets = about.editor ? [...cells.keys()] : [];
      visit.invite(null, () => ({ marks, targets, isQuiet: true, onPick: paint }));
    };
    const check = async () => {
      const edit = ++edits;
      const found = await ask(
        "set-up",
        { game: about.spec, marks: Object.fromEntries(marks), mover },
        signal,
      );
      if (edit === edits) [text.value, fault.textContent] = [found.text, found.fault];
    };
    const changed = () => {
      draw();
      checked = check().catch(visit.fail);
    };
    /** @param {number} [cell] */
    function paint(cell) {
      if (cell === undefined) return;
      const [old, kind] = [marks.get(cell), cells.get(cell)?.kind];
      let mark = old === brush ? "" : brush;
      if (kind === "line") mark = old ? "" : "e|";
      if (kind === "house" || kind === "store") {
        mark = `e${Math.max(0, Number(old?.slice(1) ?? 0) + (brush === "+" ? 1 : -1))}`;
      }
      if (mark) marks.set(cell, mark);
      else marks.delete(cell);
      changed();
    }

    const tools = brushes.map((mark) => {
      const tool = button(mark.length > 1 ? "" : mark || t("Erase"), () => {
        brush = mark;
        tools.forEach((other) => (other.ariaPressed = String(other === tool)));
      });
      tool.ariaPressed = String(mark === brush);
      if (mark.length > 1) {
        tool.ariaLabel = mark.slice(1);
        tool.append(
          svg(
            "svg",
            { viewBox: "0 0 100 100", "text-anchor": "middle" },
            ...piece(mark, course.look.icons),
          ),
        );
      }
      return tool;
    });
    const clear = () => {
      marks.forEach((_, cell) => (kinds.has("house") ? marks.set(cell, "e0") : marks.delete(cell)));
      changed();
    };
    const sides = visit.sides.map((side, seat) => [String(seat), side]);
    const turn = chooser(t("To move"), sides, String(mover), (seat) => {
      mover = Number(seat);
      changed();
    });
    const done = async () => {
      await checked;
      await visit.go({ mode: "analyse", position: text.value, moves: [], id: "" });
    };
    text.addEventListener("keydown", ({ key }) => key === "Enter" && done());
    fill(
      this.element,
      about.editor && html("div", { class: "row palette" }, ...tools),
      about.editor && html("div", { class: "row" }, turn, button(t("Clear"), clear)),
      html("label", { class: "field" }, html("span", {}, t("Position")), text),
      fault,
      html(
        "div",
        { class: "row" },
        button(t("Done"), done, { class: "primary" }),
        button(t("Cancel"), () => visit.go({ mode: "analyse" })),
      ),
    );
    draw();
  }
}
