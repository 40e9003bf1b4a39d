// The top of the page: the game with its options and rules, the language and the theme.

import { button, chooser, fill, html } from "./dom.js";
import { said, t } from "./phrases.js";
import { language, prefer, preferred } from "./preferences.js";
import { keepingFocus } from "./widgets.js";

/** @param {string} name */
function title(name) {
  const titles = new Map([
    ["dots", "Dots-and-Boxes"],
    ["geometric", "Geometric Chess"],
  ]);
  return said(titles.get(name) ?? name[0].toUpperCase() + name.slice(1));
}

export class Header {
  element = html("header");
  #game = html("div", { class: "row choice" });
  #rules = html("dialog", { class: "rules" });
  /** @type {Visit | undefined} */
  #visit;

  constructor() {
    const speak = () => {
      prefer("language", language === "pt" ? "en" : "pt");
      location.reload();
    };
    const relight = () => {
      const isDark =
        (preferred("theme") || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) ===
        "dark";
      prefer("theme", (document.documentElement.dataset.theme = isDark ? "light" : "dark"));
    };
    document.documentElement.dataset.theme = preferred("theme");
    const other =
      language === "pt" ? { name: "English", lang: "en" } : { name: "Português", lang: "pt" };
    const settings = html(
      "div",
      { class: "row settings" },
      button(t("Rules"), () => this.#rules.showModal()),
      button(other.name, speak, { lang: other.lang }),
      button("◐", relight, { "aria-label": t("Light or dark"), title: t("Light or dark") }),
    );
    fill(this.element, html("h1", {}, "Torneio"), this.#game, settings, this.#rules);
  }

  /** @param {Visit} visit */
  show(visit) {
    const isSame = this.#visit?.about === visit.about;
    this.#visit = visit;
    if (!isSame) this.redraw();
  }

  /** Shows the game that is on the board, whatever has been typed since. */
  redraw() {
    if (!this.#visit) return;
    const { start, about } = this.#visit;
    const [name] = about.spec.split(":");
    const begin = (/** @type {string} */ game) => {
      const old = this.#visit?.place.mode;
      const mode = old === "play" || old === "explore" ? old : "analyse";
      return this.#visit?.go({ mode, game, position: "", moves: [], id: "" });
    };
    const fields = about.options.map((option) => {
      const set = (/** @type {string} */ value) => {
        const all = about.options.map((it) => [it.name, it === option ? value.trim() : it.value]);
        return begin(
          `${name}:${all.filter(([, it]) => it).map((it) => it.join("="))}`.replace(/:$/, ""),
        );
      };
      const label = said(option.name);
      if (/^\w+(, \w+)+$/.test(option.allowed)) {
        const choices = option.allowed.split(", ").map((word) => [word, said(word)]);
        return chooser(label, choices, option.value ?? "", set);
      }
      const input = html("input", {
        value: option.value,
        title: `${option.help}: ${option.allowed}`,
      });
      input.addEventListener("change", () => set(input.value));
      return html("label", { class: "field" }, html("span", {}, label), input);
    });
    const games = start.games.map((game) => [game, title(game)]);
    keepingFocus(this.#game, () =>
      fill(this.#game, chooser(t("Game"), games, name, begin), ...fields),
    );
    document.title = `${title(name)} · Torneio`;

    const rules = about.rules[language].filter(Boolean);
    const paragraphs = rules.length ? rules : [t("This game does not describe its rules.")];
    const close = button(t("Close"), () => this.#rules.close());
    fill(
      this.#rules,
      html("h2", {}, title(name)),
      ...paragraphs.map((it) => html("p", {}, it)),
      close,
    );
  }
}
