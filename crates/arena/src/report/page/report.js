// The report's viewers and downloads.
//
// The address names a game by its id, as `#id=17&move=4`, and may narrow that game's list, as
// `#game=1&agent=0&opponent=2&kind=upset`. A viewer shows what the address says and keeps no other
// state, so Back and a copied link always agree with it.

import { button, chooser, download, fill, html } from "./dom.js";
import { equipTable } from "./tables.js";
import { Viewer } from "./viewer.js";

/** @typedef {Game & { interest: string }} Held */

/** @type {string[]} */
const agents = JSON.parse(document.getElementById("agents")?.textContent ?? "[]");
const RESULTS = { first: "1–0", second: "0–1", draw: "½–½" };
const KINDS = [
  ["", "All"],
  ["upset", "Upsets"],
  ["forfeit", "Forfeits"],
];

class Shelf {
  #viewer = new Viewer((move) => this.#go({ move }, "replaceState"));
  #filters = html("div", { class: "row" });
  #list = html("div", { class: "row" });
  #identity = html("p", { class: "note" });
  #query = new URLSearchParams();
  /** The filters that the lists were made for. @type {string | undefined} */
  #listed;
  /** @type {Held[]} */
  #found = [];
  /** @type {Held | undefined} */
  #game;

  /** @param {HTMLElement} element */
  constructor(element) {
    /** @type {{ look: Look, games: Held[] }} */
    const { look, games } = JSON.parse(element.querySelector("script")?.textContent ?? "");
    this.element = element;
    this.look = look;
    this.games = games.sort((a, b) => a.opening - b.opening || a.id - b.id);
    const { stage, status, graph, moves } = this.#viewer;
    const help =
      "After a click here, ← and → step, Home and End jump, and ↑ and ↓ change the game.";
    const note = html("p", { class: "note" }, help);
    const side = html(
      "div",
      { class: "side" },
      this.#filters,
      this.#list,
      this.#identity,
      status,
      graph,
      moves,
      note,
    );
    fill(element, stage, side);
    element.tabIndex = 0;
    element.addEventListener("keydown", (event) => this.#handle(event));
    this.show(new URLSearchParams());
  }

  /** @param {URLSearchParams} query */
  isNamedBy(query) {
    const id = query.get("id");
    if (query.has("game")) return query.get("game") === this.element.dataset.game;
    return this.games.some((game) => String(game.id) === id);
  }

  /** @param {URLSearchParams} query */
  show(query) {
    this.#query = query;
    const filters = ["agent", "opponent", "kind"].map((key) => query.get(key) ?? "");
    if (filters.join() !== this.#listed) this.#filter(filters);
    const named = this.#found.find((game) => String(game.id) === query.get("id"));
    const game = (this.#game = named ?? (query.has("id") ? undefined : this.#found[0]));
    this.element.classList.toggle("empty", !game);
    const select = this.#list.querySelector("select");
    if (select) select.value = String(game?.id);
    this.#identity.textContent = game ? `Opening ${game.opening}, id ${game.id}` : "";
    if (!game) {
      this.#viewer.status.textContent = "The page holds no such game.";
      return;
    }
    const { winner, ending, given, seats, values } = game;
    const shown = { look: this.look, replay: game, winner, ending, given, hasTwoJudges: true };
    const byPly = [...Array(given + 1), ...(values ?? [])];
    const names = seats.map((agent) => agents[agent]);
    this.#viewer.show(
      { ...shown, names, values: byPly },
      Math.floor(Number(query.get("move"))) || 0,
    );
  }

  /** @param {string[]} filters */
  #filter([agent, opponent, kind]) {
    this.#listed = [agent, opponent, kind].join();
    const seated = (/** @type {number[]} */ [one, other]) =>
      (!agent || agent === String(one)) && (!opponent || opponent === String(other));
    this.#found = this.games.filter(
      ({ seats, interest }) =>
        (!kind || kind === interest) && (seated(seats) || seated(seats.toReversed())),
    );
    const names = [["", "Any"], ...agents.map((name, place) => [String(place), name])];
    /** @type {(key: string) => (value: string) => void} */
    const narrow = (key) => (value) => this.#go({ [key]: value, id: "", move: 0 }, "pushState");
    const focused = [...this.#filters.querySelectorAll("select")].findIndex((it) =>
      it.matches(":focus"),
    );
    fill(
      this.#filters,
      chooser("Agent", names, agent, narrow("agent")),
      chooser("Opponent", names, opponent, narrow("opponent")),
      chooser("Kind", KINDS, kind, narrow("kind")),
    );
    this.#filters.querySelectorAll("select")[focused]?.focus();
    const options = this.#found.map(({ id, opening, seats, winner, interest }) => {
      const tag = interest === "upset" || interest === "forfeit" ? `, ${interest}` : "";
      const players = `${agents[seats[0]]} ${RESULTS[winner]} ${agents[seats[1]]}`;
      return [String(id), `${players} (opening ${opening}${tag})`];
    });
    const label = `Game (${options.length.toLocaleString("en")})`;
    fill(
      this.#list,
      chooser(label, options, "", (id) => this.#go({ id, move: 0 }, "pushState")),
    );
  }

  /**
   * @param {Record<string, string | number>} changes An empty value takes its key out.
   * @param {"pushState" | "replaceState"} how
   */
  #go(changes, how) {
    const old = { ...Object.fromEntries(this.#query), id: this.#game?.id ?? "" };
    const keys = Object.entries({ game: this.element.dataset.game, ...old, ...changes });
    const query = new URLSearchParams(
      keys.filter(([, it]) => it).map(([key, it]) => [key, `${it}`]),
    );
    this.show(query);
    history[how](null, "", `#${query}`);
  }

  /** @param {KeyboardEvent} event */
  #handle(event) {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!way || event.target instanceof HTMLSelectElement) return this.#viewer.handle(event);
    event.preventDefault();
    const next = this.#found[this.#found.findIndex((game) => game === this.#game) + way];
    if (next) this.#go({ id: next.id, move: 0 }, "pushState");
  }
}

const shelves = [...document.querySelectorAll("div")]
  .filter((element) => element.classList.contains("viewer"))
  .map((element) => new Shelf(element));

function followAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  const named = shelves.find((shelf) => shelf.isNamedBy(query));
  if (named) {
    named.show(query);
    named.element.scrollIntoView({ block: "nearest" });
  } else if (query.has("id") && shelves.length) {
    shelves[0].show(query);
    shelves[0].element.scrollIntoView({ block: "nearest" });
  } else {
    shelves.forEach((shelf) => shelf.show(new URLSearchParams()));
  }
}

addEventListener("hashchange", followAddress);
// A second click on a cell changes no address, but should still lead to its games.
addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("td a") : null;
  if (link?.getAttribute("href") === location.hash) followAddress();
});
if (location.hash) followAddress();

document.querySelectorAll("table").forEach(equipTable);
for (const figure of document.querySelectorAll("figure")) {
  const [name, plot] = [figure.dataset.file?.replace("plots/", ""), figure.querySelector("svg")];
  if (name && plot) {
    const save = button(name, () => download(name, plot));
    figure.append(html("figcaption", { class: "saving" }, "Save as ", save));
  }
}
