// A run's standings and games, kept up to date while it plays.

import { ask, release } from "./api.js";
import { button, chooser, fill, html } from "./dom.js";
import { signed, t } from "./phrases.js";
import { grouped, keepingFocus } from "./widgets.js";

const REFRESH = 1500;
const PAGE = 50;
const RESULTS = { first: "1–0", second: "0–1", draw: "½–½" };

/** @param {Estimate} estimate */
function interval({ low, high }) {
  const [least, most] = [low, high].map((end) => (end === null ? "" : signed(end, 0)));
  if (least && most) return low === high ? t("sets the scale") : t("{0} to {1}", least, most);
  if (least) return t("above {0}", least);
  return most ? t("below {0}", most) : "–";
}

/** @param {NonNullable<Standings["lead"]>} lead */
function answer({ leader, next, estimate, is_separated, rival }) {
  const { elo, low } = estimate;
  const amount =
    elo === null ? `${interval(estimate)} Elo` : `${signed(elo, 0)} Elo (${interval(estimate)})`;
  return [
    low === null
      ? t("No game compares {0} and {1}.", leader, next)
      : t("{0} leads {1}: {2}.", leader, next, amount),
    is_separated ? t("The games separate them.") : t("The games do not separate them."),
    rival ? t("They do not separate the leader from {0}.", rival) : "",
  ].join(" ");
}

/** @param {string[]} warnings */
function warn(warnings) {
  const items = warnings.map((line) => html("li", {}, line));
  return items.length > 0 && html("ul", { class: "warnings" }, ...items);
}

/** @param {Standings} standings */
function table({ name, ratings, lead, warnings }) {
  const hasPools = ratings.some(({ pool, games }) => games > 0 && pool > 1);
  const head = [t("Agent"), "Elo", t("95% interval"), t("Score"), t("Games")];
  const rows = ratings.map((rating) => {
    const { agent, elo, games, wins, draws, pool } = rating;
    const score = games ? `${((100 * (wins + draws / 2)) / games).toFixed(1)}%` : "–";
    const who = hasPools ? t("{0} (pool {1})", agent, pool) : agent;
    const cells = [
      who,
      elo === null ? "–" : signed(elo, 0),
      interval(rating),
      score,
      grouped(games),
    ];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  return html(
    "section",
    {},
    html("h3", {}, name),
    lead && html("p", {}, answer(lead)),
    html("table", {}, html("tr", {}, ...head.map((cell) => html("th", {}, cell))), ...rows),
    warn(warnings),
  );
}

/** The run's endings, as `games.csv` names them. */
function endings() {
  return [
    ["normal", t("By the rules")],
    ["resign", t("Resignation")],
    ["forfeit", t("Any forfeit")],
    ["time", t("Out of time")],
    ["illegal", t("Illegal move")],
    ["crash", t("Crash")],
  ];
}

/** @implements {Panel} */
export class RunPanel {
  element = html("div", { class: "panel run" });
  #progress = html("p", { class: "message" });
  #filters = html("div", { class: "row filters" });
  #games = html("div");
  #standings = html("div", { class: "standings" });
  /** What each part was last drawn from. A part that has not changed keeps its scrolling and focus. @type {Map<Element, string>} */
  #drawn = new Map();
  /** @type {Visit | undefined} */
  #visit;

  constructor() {
    fill(this.element, this.#progress, this.#filters, this.#games, this.#standings);
  }

  /** @param {Visit} visit */
  async show(visit) {
    const { signal, place } = (this.#visit = visit);
    const query = Object.fromEntries(new URLSearchParams(place.find));
    const numeric = Object.entries(query).map(([key, it]) => [
      key,
      /^\d+$/.test(it) ? Number(it) : it,
    ]);
    visit.invite((move) =>
      visit.go({ mode: "analyse", moves: [...visit.line.moves, move], at: Infinity }),
    );
    while (!signal.aborted) {
      const [run, found] = await Promise.all([
        ask("run", null, signal),
        ask("find", Object.fromEntries(numeric), signal),
      ]);
      await release();
      signal.throwIfAborted();
      // The page opens a run on its first game, and not on an empty board.
      if (!place.id && !place.moves.length && found.games.length) {
        return visit.go(
          { id: String(found.games[0].id), game: "", at: Infinity },
          { replace: true },
        );
      }
      const counts = [run.finished, run.planned].map(grouped);
      this.#progress.textContent = `${run.name}: ${t("{0} of {1} games", ...counts)}`;
      const games = run.games.map((game) => game.name);
      this.#update(this.#filters, [run.agents, games, query], () => this.#filtersOf(run, query));
      this.#update(this.#games, [found, query, place.id], () => this.#listOf(run, found, query));
      this.#update(this.#standings, [run, query.game], () => [
        warn(run.warnings),
        !run.isRated && html("p", {}, t("Rating the games…")),
        ...run.games.filter((_, game) => !query.game || query.game === String(game)).map(table),
      ]);
      await new Promise((done) => setTimeout(done, run.isRated ? REFRESH : REFRESH / 5));
    }
  }

  /**
   * @param {Element} part
   * @param {unknown} data
   * @param {() => import("./dom.js").Child[]} make
   */
  #update(part, data, make) {
    const key = JSON.stringify(data);
    if (this.#drawn.get(part) === key) return;
    this.#drawn.set(part, key);
    const scrolled = part.querySelector(".games")?.scrollTop ?? 0;
    keepingFocus(part, () => fill(part, ...make()));
    part.querySelector(".games")?.scrollTo(0, scrolled);
  }

  /** @param {Record<string, string>} query */
  #narrow(query) {
    if (!query.agent && !query.opponent && ["won", "lost"].includes(query.result))
      query.result = "";
    const find = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
    return this.#visit?.go({ find: String(find) });
  }

  /**
   * @param {Run} run
   * @param {Record<string, string>} query
   */
  #filtersOf(run, query) {
    const numbered = (/** @type {string[]} */ names) =>
      names.map((name, place) => [String(place), name]);
    /** @type {(key: string, label: string, choices: string[][]) => HTMLElement} */
    const filter = (key, label, choices) =>
      chooser(label, [["", t("Any")], ...choices], query[key] ?? "", (value) =>
        this.#narrow({ ...query, skip: "", id: "", [key]: value }),
      );
    const ofAgent = [
      ["won", t("The agent won")],
      ["lost", t("The agent lost")],
    ];
    const results = [
      ...(query.agent || query.opponent ? ofAgent : []),
      ["draw", t("A draw")],
      ["first", t("First won")],
      ["second", t("Second won")],
    ];
    const id = html("input", { inputmode: "numeric", pattern: "[0-9]{0,15}", value: query.id });
    id.addEventListener("change", () => id.reportValidity() && this.#narrow({ id: id.value }));
    return [
      run.games.length > 1 &&
        filter("game", t("Kind of game"), numbered(run.games.map((it) => it.name))),
      filter("agent", t("Agent"), numbered(run.agents)),
      filter("opponent", t("Opponent"), numbered(run.agents)),
      filter("result", t("Result"), results),
      filter("ending", t("Ending"), endings()),
      html("label", { class: "field" }, html("span", {}, "Id"), id),
    ];
  }

  /**
   * @param {Run} run
   * @param {Found} found
   * @param {Record<string, string>} query
   */
  #listOf(run, { count, games }, query) {
    const skip = Number(query.skip ?? 0);
    const rows = games.map(({ id, game, seats, winner, ending, moves }) => {
      const [first, second] = seats.map((agent) => run.agents[agent]);
      const open = () => this.#visit?.go({ id: String(id), game: "", at: Infinity });
      const row = button("", open, {
        "aria-pressed": String(String(id) === this.#visit?.place.id),
      });
      const how = ending !== "normal" && endings().find(([name]) => name === ending)?.[1];
      const facts = [
        run.games.length > 1 && run.games[game].name,
        t("Moves: {0}", moves),
        how,
        `id ${id}`,
      ];
      row.append(
        `${first} ${RESULTS[winner]} ${second}`,
        html("small", {}, facts.filter(Boolean).join(" · ")),
      );
      return row;
    });
    const turn = (/** @type {number} */ to) => () =>
      this.#narrow({ ...query, skip: to ? String(to) : "" });
    const range = [skip + 1, skip + games.length, count].map(grouped);
    const lastPage = Math.floor((count - 1) / PAGE) * PAGE;
    return [
      html(
        "div",
        { class: "row pages" },
        html("span", {}, games.length ? t("{0}–{1} of {2}", ...range) : t("No game is found.")),
        button(t("Earlier"), turn(Math.max(0, skip - PAGE)), { disabled: !skip }),
        button(t("Later"), turn(skip + PAGE), { disabled: skip >= lastPage }),
        button(t("Latest"), turn(lastPage), { disabled: skip >= lastPage }),
      ),
      html("div", { class: "games" }, ...rows),
    ];
  }
}
