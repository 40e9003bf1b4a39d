// The page. Whatever the user does changes the place, which is written in the address; the board and
// the open panel are then drawn from the place alone.

import { readAddress, writeAddress } from "./address.js";
import { Analyse } from "./analyse.js";
import { ask } from "./api.js";
import { button, fill, html } from "./dom.js";
import { Explore } from "./explore.js";
import { Header } from "./header.js";
import { said, speak, t } from "./phrases.js";
import { Play } from "./play.js";
import { PORTUGUESE } from "./portuguese.js";
import { language } from "./preferences.js";
import { Records } from "./records.js";
import { sceneAt } from "./replay.js";
import { Review } from "./review.js";
import { RunPanel } from "./run.js";
import { SetUp } from "./set-up.js";
import { Stage } from "./stage.js";
import { alternatives, begins, continued, withLine } from "./tree.js";

/**
 * What the address has no room for. It is kept in the history, and so outlasts a reload.
 * @typedef {{ lines: string[][], source?: Source, played?: { players: string[], moves: string[] } }} Notes
 */

document.documentElement.lang = language;
if (language === "pt") speak(PORTUGUESE);

const header = new Header();
const stage = new Stage((at) => go({ at }, { replace: true }));
const records = new Records();
const { viewer } = stage;
/** @type {Record<Mode, Panel>} */
const panels = {
  play: new Play(),
  analyse: new Analyse(),
  review: new Review(),
  explore: new Explore(),
  run: new RunPanel(),
  "set-up": new SetUp(),
};
const tabs = html("nav", { class: "tabs" });
const notice = html("p", { class: "fault", role: "alert" });
const holder = html("div", { class: "holder" });
const side = html("div", { class: "side" });
fill(
  side,
  tabs,
  notice,
  holder,
  stage.entry,
  viewer.status,
  viewer.graph,
  viewer.moves,
  records.element,
);
const main = html("main", {}, viewer.stage, side);
/** These act on the position on the board, so they wait for the first one. */
const controls = [header.element, tabs, records.element];
for (const element of controls) element.inert = true;

let place = readAddress("");
/** @type {Notes} */
let notes = { lines: [] };
/** The replies about the place's game and line. @type {{ about: About, course: Course } | undefined} */
let loaded;
/** What the open panel has added to the viewer. It stays until the panel speaks again, so nothing flickers. @type {Partial<Shown>} */
let annotation = {};
/** The seat to move on the board. @type {number | null} */
let toMove = null;
let control = new AbortController();
/** Counts the changes of place that have begun, so that a slow one cannot overtake a later one. */
let changes = 0;

/** @param {unknown} error */
function fail(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  notice.textContent = error instanceof Error ? error.message : String(error);
}

/** @type {(a: Line, b: Line) => boolean} */
const startsAlike = (a, b) => a.game === b.game && a.position === b.position;
/** @type {(a: Line, b: Line) => boolean} */
const isSameLine = (a, b) => startsAlike(a, b) && a.moves.join(" ") === b.moves.join(" ");

/**
 * @param {string} id
 * @returns {Promise<Source>}
 */
async function storedGame(id) {
  const { spec, names, game } = await ask("stored", { id: Number(id) });
  const { frames, winner, ending, given, values, position = "" } = game;
  const moves = frames.slice(1).map(([move]) => move);
  return { game: spec, position, moves, players: names, winner, ending, given, values };
}

/**
 * Has the server check a place, and write it as the game does. Nothing changes if it is refused.
 * @param {Place} wanted
 * @param {Notes} kept
 */
async function resolve(wanted, { lines, source, played }) {
  const isStored = wanted.id && (!wanted.game || !source || wanted.id !== place.id);
  // A link from another run still has its moves.
  const orKept = (/** @type {unknown} */ error) => (wanted.game ? source : Promise.reject(error));
  if (isStored) source = await storedGame(wanted.id).catch(orKept);
  const { game, position, moves } = wanted.game || !source ? wanted : source;
  const line = { game, position, moves };
  const course =
    loaded && isSameLine(loaded.course, line) ? loaded.course : await ask("line", line);
  const about =
    loaded?.about.spec === course.game ? loaded.about : await ask("game", { ...line, moves: [] });
  // A record may spell its game and its position otherwise than the server does.
  if (source && startsAlike(source, line))
    source = { ...source, game: course.game, position: course.position };
  else if (source && isStored) source = { ...source, game: course.game };
  const at = Math.min(wanted.at, course.moves.length);
  return {
    place: { ...wanted, game: course.game, position: course.position, moves: course.moves, at },
    notes: { lines: withLine(lines, course.moves), source, played },
    loaded: { about, course },
  };
}

/**
 * @param {Place} wanted
 * @param {Notes} kept
 * @param {"pushState" | "replaceState"} how
 */
async function arrive(wanted, kept, how) {
  const change = ++changes;
  const resolved = await resolve(wanted, kept);
  if (change !== changes) return;
  const isNewSeat = resolved.place.seat !== place.seat || resolved.place.game !== place.game;
  if (resolved.place.mode !== place.mode) panels[place.mode].leave?.();
  const isSameGame = place.mode === "play" || isSameLine(resolved.place, place);
  if (resolved.place.mode !== place.mode || isNewSeat || !isSameGame) annotation = {};
  ({ place, notes, loaded } = resolved);
  notice.textContent = "";
  if (isNewSeat) {
    const hasSides = ["squares", "houses"].includes(loaded.course.look.start[4]?.shape?.[0] ?? "");
    viewer.isFlipped = hasSides && place.seat === "1";
  }
  render(loaded).catch(fail);
  history[how](notes, "", writeAddress(place));
}

/** @type {Visit["go"]} */
async function go(wanted, { replace = false, source, players } = {}) {
  const next = { ...place, ...wanted };
  const isNew = source || !startsAlike(next, place);
  const kept = isNew ? { lines: [], source } : notes;
  await arrive(
    next,
    players ? { ...kept, played: { players, moves: next.moves } } : kept,
    replace ? "replaceState" : "pushState",
  ).catch((error) => {
    if (loaded) render(loaded).catch(fail);
    header.redraw();
    fail(error);
  });
}

/** What is known of the line on the board, as far as it still follows its record. */
function recorded() {
  const { game, position, moves } = place;
  const { source, played } = notes;
  /** @type {Source} */
  const line = { game, position, moves };
  if (played?.players.every(Boolean) && isSameLine({ ...line, ...played }, line))
    return { ...line, players: played.players };
  if (!source || !startsAlike(source, line)) return line;
  if (isSameLine(source, line)) return source;
  return begins(moves, source.moves.slice(0, source.given)) && source.given
    ? { ...line, given: source.given }
    : line;
}

/**
 * @param {Course} course
 * @returns {Shown}
 */
function shownOf({ look, replay, winner }) {
  const source = recorded();
  const variations = alternatives(notes.lines, place.moves).map((others, index) =>
    others.map((move) => {
      const moves = continued(notes.lines, [...place.moves.slice(0, index), move]);
      return { move, choose: () => go({ moves, at: index + 1 }) };
    }),
  );
  const { players: names, ending, given = 0, values } = source;
  const byPly = values && [...Array(given + 1), ...values];
  const known = { names, ending, given, values: byPly, hasTwoJudges: true };
  return {
    look,
    replay,
    winner: source.winner ?? winner,
    variations: [[], ...variations],
    ...known,
  };
}

/** @param {{ about: About, course: Course }} replies */
async function render({ about, course }) {
  control.abort();
  const { signal } = (control = new AbortController());
  const [{ game, position, moves, at, mode }, shown] = [place, shownOf(course)];
  const line = { game, position, moves: moves.slice(0, at) };
  main.dataset.mode = mode;
  main.ariaBusy = "true";
  stage.reset([]);
  viewer.show({ ...shown, ...annotation }, at);
  for (const tab of tabs.querySelectorAll("button")) tab.ariaPressed = String(tab.name === mode);

  const here = await ask("position", line, signal);
  const scene = sceneAt(course.look, course.replay, at);
  // A game that was resigned or forfeited has legal moves left, but nobody is to move.
  const mover = shown.winner && at === moves.length && mode !== "play" ? null : here.mover;
  stage.reset(here.legal);
  viewer.seat(mover);
  /** @type {Visit} */
  const visit = {
    ...{ start, place, about, course, here, line, scene, signal, go, fail },
    players: notes.played?.players ?? ["", ""],
    sides: scene.players.map(([name]) => said(name)),
    invite: (onMove, decor) => signal.aborted || stage.invite(onMove, decor),
    annotate: (more) => {
      viewer.show({ ...shown, ...(annotation = more) }, at);
      viewer.seat(mover);
    },
    play: (more, count = more.length) => {
      const begun = [...line.moves, ...more];
      return go({
        moves: begins(moves, begun) ? moves : continued(notes.lines, begun),
        at: at + count,
      });
    },
  };
  toMove = here.mover;
  header.show(visit);
  records.show(visit, recorded());
  for (const element of controls) element.inert = false;
  if (holder.firstChild !== panels[mode].element) {
    fill(holder, panels[mode].element);
    // A run's lists have a column of their own, so they do not move when a game is opened.
    (mode === "run" ? side : notice).after(holder);
  }
  const showing = panels[mode].show(visit);
  main.ariaBusy = "false";
  await showing;
}

/**
 * Whoever turns to Play in the middle of a game takes the side to move, so no agent adds a move unasked.
 * @param {Mode} mode
 */
function openTab(mode) {
  const isTakingOver = mode === "play" && place.mode !== "play" && place.moves.length > 0;
  const keepsSeat = !isTakingOver || place.seat === "both" || toMove === null;
  return go({ mode, seat: keepsSeat ? place.seat : String(toMove) });
}

/** The place for an address that names none. */
function welcome() {
  const source = start.opening ?? undefined;
  const { game, position, moves } = source ?? { game: start.first, position: "", moves: [] };
  /** @type {Mode} */
  const mode = source ? "analyse" : start.hasRun ? "run" : "play";
  return arrive(
    { ...readAddress(""), mode, game, position, moves },
    { lines: [], source },
    "replaceState",
  );
}

async function followAddress() {
  const wanted = readAddress(location.hash);
  if (!wanted.game && !wanted.id) return welcome();
  try {
    await arrive(wanted, history.state ?? { lines: [] }, "replaceState");
  } catch (error) {
    if (!loaded) await welcome();
    fail(error);
  }
}

fill(document.body, header.element, main);
const start = await ask("start", null).catch((error) => {
  fail(error);
  throw error;
});
/** @type {[Mode, string][]} */
const names = [
  ["play", t("Play")],
  ["analyse", t("Analyse")],
  ["review", t("Review")],
  ["explore", t("Explore")],
  ["run", t("Run")],
];
for (const [mode, label] of names.filter(([mode]) => mode !== "run" || start.hasRun)) {
  tabs.append(button(label, () => openTab(mode), { name: mode }));
}
addEventListener(
  "keydown",
  (event) =>
    place.mode === "set-up" || document.querySelector("dialog[open]") || viewer.handle(event),
);
addEventListener("popstate", () => followAddress().catch(fail));
await followAddress().catch(fail);
