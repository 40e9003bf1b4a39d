// Opening, pasting and saving records.

import { ask, readRecord } from "./api.js";
import { button, download, fill, html } from "./dom.js";
import { t } from "./phrases.js";

export class Records {
  element = html("div", { class: "records" });
  /** The last file, whose other games can be chosen. */
  #file = html("div");
  #saving = html("span", { class: "row" });
  /** @type {{ visit: Visit, source: Source } | undefined} */
  #current;

  constructor() {
    const picker = html("input", { type: "file", hidden: true });
    picker.addEventListener("change", () => {
      this.#open(picker.files?.[0]);
      // Otherwise the same file could not be opened again after it has changed.
      picker.value = "";
    });
    const text = html("textarea", { rows: 9, "aria-label": t("Record"), spellcheck: "false" });
    const read = () => {
      dialog.close();
      this.#open(new Blob([text.value]));
    };
    /** @type {HTMLDialogElement} */
    const dialog = html(
      "dialog",
      {},
      html("p", {}, t("Paste a text record, SGF, OGN, a list of moves or a HexWorld link.")),
      text,
      html(
        "div",
        { class: "row" },
        button(t("Open"), read, { class: "primary" }),
        button(t("Cancel"), () => dialog.close()),
      ),
    );
    addEventListener("paste", ({ target, clipboardData }) => {
      if (target instanceof Element && target.closest("input, textarea")) return;
      this.#open(clipboardData?.files[0] ?? new Blob([clipboardData?.getData("text") ?? ""]));
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#open(event.dataTransfer.files[0]);
    });
    const tools = [
      button(t("Open…"), () => picker.click()),
      button(t("Paste…"), () => dialog.showModal()),
      button(t("Set up"), () => this.#current?.visit.go({ mode: "set-up" })),
    ];
    fill(
      this.element,
      html("div", { class: "row" }, ...tools),
      this.#saving,
      this.#file,
      picker,
      dialog,
    );
  }

  /**
   * @param {Visit} visit
   * @param {Source} source The whole line, with whatever is known of it.
   */
  show(visit, source) {
    const isSame = this.#current?.visit.about === visit.about;
    this.#current = { visit, source };
    const name = (/** @type {string} */ format) =>
      format === "txt" ? t("text") : format.toUpperCase();
    const saver = (/** @type {string} */ format) =>
      button(t("Save as {0}", name(format)), () => this.#save(format));
    if (!isSame) fill(this.#saving, ...visit.about.formats.map(saver));
  }

  /** @param {string} format */
  async #save(format) {
    if (!this.#current) return;
    const { visit, source } = this.#current;
    const write = (/** @type {string} */ text) =>
      download(`${source.game.split(":")[0]}.${format}`, text);
    await ask("save", { ...source, format }).then(write, visit.fail);
  }

  /**
   * @param {Blob | undefined} file
   * @param {number} number
   */
  async #open(file, number = 1) {
    const visit = this.#current?.visit;
    if (!file || !visit) return;
    try {
      const source = await readRecord(file, number, visit.place.game);
      const { game, position, moves, warnings, games } = source;
      const mode = visit.place.mode === "review" ? "review" : "analyse";
      await visit.go({ mode, game, position, moves, at: Infinity, id: "" }, { source });
      const field = html("input", { type: "number", min: 1, max: games, value: number });
      field.addEventListener(
        "change",
        () => field.reportValidity() && this.#open(file, field.valueAsNumber || 1),
      );
      fill(
        this.#file,
        games > 1 &&
          html(
            "label",
            { class: "field" },
            html("span", {}, t("Game of the file, from 1 to {0}", games)),
            field,
          ),
        warnings.length > 0 &&
          html("ul", { class: "warnings" }, ...warnings.map((line) => html("li", {}, line))),
      );
    } catch (error) {
      visit.fail(
        new Error(t("The record cannot be read: {0}", error instanceof Error ? error.message : "")),
      );
    }
  }
}
