// A run's report, opened from its file as if it had been mailed alone.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import {
  PHONE,
  assertFitsAcross,
  json,
  marks,
  marksOf,
  open,
  photograph,
  run,
  saved,
  says,
  scratch,
} from "./support.js";

const NAMES = ["=1+1", "<b>bold</b>", "</script><i>", '"it\'s", &amp; <!-- 5%_\\|'];
const SPECS = ["random", "uct:playouts=20", "alphabeta:depth=1", "mcts:playouts=30"];
const GAMES = [
  "hex:size=5",
  "ouri",
  "dots:size=3",
  "pawns:size=6",
  "amazons:size=5",
  "geometric:limit=60",
];

/** Plays an experiment, and gives its folder, its games and the address of a copy of its report. */
function played(name, experiment, program) {
  const folder = path.join(scratch, name);
  writeFileSync(`${folder}.toml`, experiment);
  const summary = json(["run", `${name}.toml`, "--out", name], program);
  copyFileSync(path.join(folder, "report.html"), `${folder}.html`);
  const rows = readFileSync(path.join(folder, "games.csv"), "utf8").split("\n");
  const row = (id) => rows.find((line) => line.startsWith(`${id},`));
  return { folder, summary, row, address: String(pathToFileURL(`${folder}.html`)) };
}

const agents = NAMES.map((name, index) => `${JSON.stringify(name)} = "${SPECS[index]}"`).join("\n");
const names = played(
  "names",
  `games = ${JSON.stringify(GAMES)}\npairs = 3\nopening_plies = 2\nfigures = true\n[agents]\n${agents}`,
);
const sweeps = played(
  "sweeps",
  `games = ["hex:size=[4,5]"]\npairs = 12\nanchor = "deep=0"\n[agents]\ndeep = "alphabeta:depth=1"
  uct = "uct:playouts=[10,50,250]"\nmcts = "mcts:playouts=[10,50,250]"`,
);

const chosen = (viewer) => viewer.getByLabel(/^Game/).inputValue();
const movesOf = (viewer) => viewer.locator(".moves .notation").allTextContents();

/** Buttons and keys step through a game of games.csv, to the board that `show` draws. */
async function checkViewer(page, viewer, { row }, game, program) {
  const start = await marks(viewer);
  await viewer.getByLabel("Next").click();
  await says(viewer, ".status", /^Move 1 of \d+: \S+, from the opening and no agent's choice/);
  assert.notDeepEqual(await marks(viewer), start);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await marks(viewer), start);

  const first = await chosen(viewer);
  await page.keyboard.press("ArrowDown");
  assert.notEqual(await chosen(viewer), first);
  await page.keyboard.press("End");
  const moves = await movesOf(viewer);
  assert.ok(row(await chosen(viewer)).includes(`,normal,${moves.join(" ")},`));
  const { position, score, winner } = json(["show", game, "--moves", moves.join(" ")], program);
  if (!/dots|ouri/.test(game)) assert.deepEqual(await marks(viewer), marksOf(position));
  assert.deepEqual((await viewer.locator(".score").allTextContents()).map(Number), score ?? []);
  const status = await viewer.locator(".status").textContent();
  assert.match(status, winner === "draw" ? /A draw\./ : / wins\./);
  if (!program) assert.match(status, /(edges|seeds|drawn|far row|move left|rounds|decide).*\.$/);
  assert.equal(await viewer.locator(".moves .given").count(), 2);
}

test("the first screen has each game's answer and no warning", async () => {
  const page = await open(names.address);
  const answers = await page.locator(".answers dd").allTextContents();
  assert.equal(answers.length, GAMES.length);
  for (const answer of answers) assert.match(answer, /Elo[^]*The games (do not )?separate them/);
  const last = await page.locator(".answers dd").last().boundingBox();
  assert.ok(last.y < 820 && last.y < (await page.locator(".warnings").first().boundingBox()).y);
  for (const warning of names.summary.warnings) {
    const index = GAMES.findIndex((game) => warning.startsWith(`${game}: `));
    await says(page, `#game-${index + 1} .warnings`, warning.slice(GAMES[index].length + 2));
  }
  await photograph(page, "report");
});

test("every game can be stepped through, and names stay text", async () => {
  const page = await open(names.address);
  for (const [index, game] of GAMES.entries()) {
    const viewer = page.locator(`#game-${index + 1} .viewer`);
    await viewer.getByLabel("Game (36)").waitFor();
    await checkViewer(page, viewer, names, game);
    assert.ok((await viewer.locator(".moves .value").count()) > 0);
    assert.equal(await viewer.locator(".graph svg").count(), 1);
  }
  for (const selector of ["td", "figure text", "option"]) {
    const texts = await page.locator(selector).allTextContents();
    assert.deepEqual(
      NAMES.filter((name) => !texts.includes(name)),
      [],
      selector,
    );
  }
  assert.equal(await page.locator("i, b:text-is('bold')").count(), 0);
});

test("a program's own game has a viewer too", async () => {
  const experiment =
    'games = ["semaforo"]\npairs = 3\nopening_plies = 2\n[agents]\na = "random"\nb = "uct:playouts=20"';
  const own = played("own", experiment, "semaforo");
  const page = await open(own.address);
  await checkViewer(page, page.locator(".viewer"), own, "semaforo", "semaforo");
});

test("a cell leads to its games, a link names a game and a move, and Back keeps all in step", async () => {
  const page = await open(sweeps.address);
  const viewer = page.locator("#game-2 .viewer");
  const row = page.locator("#game-2 tr", { has: page.locator("td a") }).first();
  const leader = (await row.locator("td").first().textContent()).replace("1. ", "");
  await row.locator("a").first().click();
  await viewer.getByLabel("Game (24)").waitFor();
  const listed = await viewer.getByLabel("Game (24)").locator("option").allTextContents();
  assert.ok(listed.every((option) => option.includes(leader)));

  const look = async (within) => [await chosen(within), await marks(within), await movesOf(within)];
  await viewer.getByLabel(/^Game/).selectOption({ index: 5 });
  await viewer.locator(".move").nth(3).click();
  const [link, there] = [page.url(), await look(viewer)];
  assert.match(link, /id=\d+&move=4/);
  await viewer.getByLabel(/^Game/).selectOption({ index: 9 });
  await page.goto("about:blank");
  await page.goBack();
  await page.goBack();
  await says(viewer, ".status", "Move 4 of");
  assert.deepEqual(await look(viewer), there);
  const copy = await open(`${sweeps.address}#id=${there[0]}&move=4`);
  assert.deepEqual(await look(copy.locator("#game-2 .viewer")), there);
});

test("plots and tables are saved from the page itself", async () => {
  const page = await open(sweeps.address);
  const files = await page.locator("figcaption button").allTextContents();
  assert.deepEqual(files.toSorted(), readdirSync(path.join(sweeps.folder, "plots")).sort());
  const { name, text } = await saved(page, page.getByText("score-playouts-hex-size-5.svg"));
  const texts = (file) =>
    [...new DOMParser().parseFromString(file, "image/svg+xml").querySelectorAll("text")].map(
      (it) => it.textContent,
    );
  const stored = readFileSync(path.join(sweeps.folder, "plots", name), "utf8");
  assert.deepEqual(await page.evaluate(texts, text), await page.evaluate(texts, stored));
  assert.ok(
    text.includes('xmlns="http://www.w3.org/2000/svg"') && text.includes("Score against playouts"),
  );
  const runningOff = (labels) =>
    labels.flatMap((label) => {
      const [inner, outer] = [label, label.closest("svg")].map((it) => it.getBoundingClientRect());
      return inner.left < outer.left || inner.right > outer.right ? [label.textContent] : [];
    });
  assert.deepEqual(await page.locator("figure text").evaluateAll(runningOff), []);

  const odd = await open(names.address);
  const table = odd.locator("#game-1 .table").first();
  const latex = await saved(odd, table.getByText("LaTeX"));
  assert.equal(latex.name, "hex-size-5-ratings-and-costs.tex");
  assert.match(latex.text, /^\\begin\{tabular\}\{lr{9}\}\n\\hline\nAgent & Elo & 95\\% interval &/);
  assert.ok(
    latex.text.includes(String.raw`\&amp; \textless{}!-- 5\%\_\textbackslash{}\textbar{} &`),
  );
  const markdown = (await saved(odd, table.getByText("Markdown"))).text;
  assert.ok(
    markdown.includes(String.raw`| \<b\>bold\</b\> |`) && markdown.includes(String.raw`5%\_\\\| |`),
  );
  assert.equal(markdown.split("\n").length, 2 + NAMES.length + 1);
});

test("a browser's forced dark theme leaves the boards as they are", async () => {
  const pictures = [];
  for (const enabled of [false, true]) {
    const page = await open(`${names.address}#game=3&move=16`);
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setAutoDarkModeOverride", { enabled });
    const board = page.locator("#game-3 .board svg > rect").first();
    await board.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await board.boundingBox();
    pictures.push(
      await page.screenshot({
        clip: { x: x + 20, y: y + 20, width: width - 40, height: height - 40 },
      }),
    );
    const red = await page.evaluate(() =>
      Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)),
    );
    assert.equal(red < 60, enabled);
    await photograph(page, enabled ? "report-dark" : "report-light");
  }
  assert.ok(pictures[0].equals(pictures[1]));
});

test("on a phone every name and number lies within the screen", async () => {
  for (const { address } of [names, sweeps]) {
    const page = await open(address, PHONE);
    await assertFitsAcross(page);
    const cut = await page
      .locator("td:visible")
      .evaluateAll((cells) =>
        cells
          .filter(
            (it) =>
              it.getBoundingClientRect().right > innerWidth || it.scrollWidth > it.clientWidth,
          )
          .map((it) => it.textContent),
      );
    assert.deepEqual(cut, []);
  }
});

test("a sequential test has the terminal's caveat", async () => {
  const said = run([
    "match",
    "hex:size=4",
    "uct:playouts=50",
    "random",
    "--sprt",
    "0,100",
    "--out",
    "test",
  ]);
  const [, caveat] = said.match(/H1 is accepted\. (.*)/);
  const page = await open(String(pathToFileURL(path.join(scratch, "test/report.html"))));
  await says(page, "section", caveat);
});
