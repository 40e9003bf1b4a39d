// The page of `torneio ui`, as a person goes through it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { PORTUGUESE } from "../../crates/ui/page/portuguese.js";
import {
  PHONE,
  assertFitsAcross,
  json,
  launch,
  marks,
  marksOf,
  open,
  photograph,
  press,
  run,
  saved,
  says,
  scratch,
  serve,
} from "./support.js";

const home = await serve();

/** Each game, a first move, and the cells that play it. */
const GAMES = [
  ["amazons", "c1-c6(e6)", ["c1", "c6", "e6"]],
  ["dots", "b2-b3", ["b2-b3"]],
  ["hex", "f6", ["f6"]],
  ["ouri", "C", ["C"]],
  ["pawns", "e2e4", ["e2", "e4"]],
  ["geometric", "b1-b5", ["b1", "b5"]],
];

const cell = (page, name) => page.locator(".board").getByRole("button", { name, exact: true });
const movesOf = (page) => page.locator(".moves .notation").allTextContents();
const field = (page, name) => page.getByLabel(name, { exact: true });
const ready = (page) => page.locator("main[aria-busy=false]").waitFor();

async function type(page, move) {
  await ready(page);
  await field(page, "Type a move").fill(move);
  await page.keyboard.press("Enter");
}

for (const [game, move, cells] of GAMES) {
  test(`${game} is played by mouse on a wide screen and by touch on a phone`, async () => {
    for (const isPhone of [false, true]) {
      const page = await open(home, isPhone ? { ...PHONE, colorScheme: "dark" } : {});
      await field(page, "Game").selectOption(game);
      await page.waitForURL(new RegExp(`game=${game}`));
      await ready(page);
      for (const name of cells) await cell(page, name)[isPhone ? "tap" : "click"]();
      await says(page, ".status", /Move 2 of 2/);
      await says(page, ".message", "Your move");
      const moves = await movesOf(page);
      assert.equal(moves[0], move);
      const shown = json(["show", game, "--moves", moves.join(" ")]);
      if (!["dots", "ouri"].includes(game))
        assert.deepEqual(await marks(page), marksOf(shown.position));
      const board = await page.locator(".board").boundingBox();
      assert.ok(board.width > page.viewportSize().width / 2 && board.y < 200);
      await assertFitsAcross(page);
      await photograph(page, `${game}-${isPhone ? "phone" : "wide"}`);
      await press(page, "Rules");
      assert.ok((await page.locator("dialog[open] p").count()) >= 3);
    }
  });
}

test("only legal targets are offered, and the keyboard can pick them", async () => {
  const page = await open(`${home}#mode=play&game=pawns:size=3x6&seat=both`);
  const targets = () => page.locator(".target").evaluateAll((all) => all.map((it) => it.ariaLabel));
  await cell(page, "a2").focus();
  assert.deepEqual(await targets(), ["a2", "b2", "c2"]);
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await targets(), ["a2", "b2", "c2", "b3", "b4"]);
  for (const key of ["ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await says(page, ".message", "Your move, as Black");
  assert.deepEqual(await movesOf(page), ["b2b4"]);
  assert.equal(await page.locator(".target:focus").count(), 1);

  await type(page, "a5a1");
  await says(page, "[role=alert]", "the nearest legal move is");
  await type(page, "A5 B4");
  await says(page, ".status", "Move 2 of 2: a5b4, by Black.");
});

test("a beginner's game has strong hints, a swap, undo and an end", async () => {
  const page = await open(`${home}#mode=play&game=hex:size=3&moves=a1&seat=1`);
  assert.equal(await field(page, "Opponent").inputValue(), "Beginner");
  await press(page, "swap");
  await says(page, ".message", "Your move, as Black");
  await press(page, "Undo");
  await says(page, ".status", "Move 1 of 1");
  for (let turn = 0; turn < 5; turn++) {
    await says(page, ".message", /Your move|You win/);
    if (await page.getByText("You win!").isVisible()) break;
    await press(page, "Hint");
    await says(page, ".message", /Hint: \w+ \(wins\)/);
    const played = (await movesOf(page)).length;
    await page
      .locator(".message")
      .textContent()
      .then((hint) => type(page, hint.split(" ")[1]));
    await page.locator(".moves .move").nth(played).waitFor();
    await ready(page);
  }
  await says(page, ".status", "human wins. The winner's stones join both edges.");
});

test("the levels are in the order of their measured Elo in every game", async () => {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(`${home}api/start`, { method: "POST", headers, body: "null" });
  const { levels } = await reply.json();
  const rows = readFileSync("results/levels.csv", "utf8").replaceAll('"', "").split("\n");
  for (const [game] of GAMES) {
    for (const [index, [name, spec]] of levels.slice(1).entries()) {
      const pairing = `${game},${spec},${levels[index][1]},`;
      const row = rows.find((it) => it.startsWith(pairing));
      const [, score] = row.slice(pairing.length).split(",");
      assert.ok(Number(score) > 0.5, `${name}: ${row}`);
    }
  }
});

test("the address holds the position through a reload, Back and a copied link", async () => {
  const page = await open(`${home}#game=hex:size=4`);
  for (const [index, name] of ["b2", "c3", "a4"].entries()) {
    await cell(page, name).click();
    await says(page, ".status", `Move ${index + 1} of ${index + 1}`);
  }
  await page.keyboard.press("ArrowLeft");
  await says(page, ".status", "Move 2 of 3");
  const board = await marks(page);
  const copy = await open(page.url());
  await page.reload();
  for (const tab of [page, copy]) {
    await says(tab, ".status", "Move 2 of 3");
    assert.deepEqual(await marks(tab), board);
  }
  await page.goBack();
  await page.goBack();
  await says(page, ".status", "Move 1 of 1");
  assert.deepEqual(await marks(page), { 5: "B" });

  const broken = await open(`${home}#game=hex:size=4&moves=a1+<i>`);
  await says(broken, "[role=alert]", "move 2: `<i>` is not a possible move");
  assert.equal(await broken.locator("i").count(), 0);
});

test("an analysis grows on the board, and its lines become variations", async () => {
  const page = await open(`${home}#game=hex&moves=c2+f6+e7&at=2`);
  await says(page, ".panel .note", "Nodes:");
  const effort = await page.locator(".panel .note").textContent();
  await page.getByText(effort).waitFor({ state: "detached" });
  await says(page, "[data-badge=best]", /0\.\d\d/);
  assert.ok((await page.locator("[data-badge]").count()) > 1);
  await photograph(page, "analysis");

  await page.locator(".lines li").first().locator("button").nth(1).click();
  await says(page, ".status", /Move 4 of/);
  await press(page, "Search");
  await press(page, "Start");
  await cell(page, "k11").click();
  await says(page, ".status", "Move 1 of 1: k11");
  await page.reload();
  await press(page, "(c2)");
  await says(page, ".status", /Move 1 of \d: c2/);
  assert.deepEqual((await movesOf(page)).slice(0, 3), ["c2", "f6", "e7"]);
});

test("a position is set up on the board or as text", async () => {
  const page = await open(`${home}#game=amazons:size=4`);
  await press(page, "Set up");
  await press(page, "Clear");
  for (const [mark, name] of [
    ["W", "a1"],
    ["B", "d4"],
    ["#", "b2"],
  ]) {
    await page.locator(".palette").getByLabel(mark, { exact: true }).click();
    await cell(page, name).click();
  }
  await field(page, "To move").selectOption("Black");
  await press(page, "Done");
  await says(page, ".seat.moving", "Black");
  assert.equal(new URLSearchParams(page.url()).get("position"), "...B/..../.#../W... b");

  await page.goto(`${home}#mode=set-up&game=ouri`);
  await cell(page, "A").click();
  await says(page, ".panel .fault", "add up to 49");
  await field(page, "Position").fill("0-0-0-0-0-1-1-1-0-0-0-0-22-23-S");
  await press(page, "Done");
  await says(page, ".seat.moving", /South\s*22/);
});

test("a set-up shows what it will give, after a swap and with boxes and seeds", async () => {
  const textIs = (value) =>
    page.waitForFunction((it) => document.querySelector(".panel input").value === it, value);
  const page = await open(`${home}#mode=set-up&game=hex:size=2&moves=a1+swap`);
  await cell(page, "b2").click();
  await textIs(".B/B. w first");
  await page.keyboard.press("ArrowLeft");
  await field(page, "Position").fill("W./.. b");
  await page.locator("[data-mark=wW]").waitFor();
  assert.deepEqual(
    [await marks(page), await field(page, "To move").inputValue()],
    [{ 2: "W" }, "0"],
  );

  await page.goto(`${home}#mode=set-up&game=dots:size=2x1`);
  for (const line of ["a1-b1", "a1-a2", "b1-b2", "a2-b2"]) await cell(page, line).click();
  await page.locator("[data-mark=rF]").waitFor();
  await textIs("10/1F1.0/10 first");

  await page.goto(`${home}#mode=set-up&game=ouri`);
  await cell(page, "A").waitFor();
  await press(page, "Clear");
  for (const house of ["A", "f"]) await cell(page, house).click();
  await textIs("1-0-0-0-0-0-0-0-0-0-0-1-23-23-S");
});

test("a button is not offered until the first position has come, so no press is lost", async () => {
  const page = await open(`${home}#game=amazons:size=4`);
  for (const [route, name, mode] of [
    ["line", "Explore", "explore"],
    ["position", "Set up", "set-up"],
  ]) {
    await ready(page);
    const slowly = (request) => setTimeout(() => request.continue(), 700);
    await page.route(`**/api/${route}`, slowly, { times: 1 });
    await page.reload();
    await press(page, name);
    await page.locator(`main[data-mode=${mode}]`).waitFor();
  }
});

test("a slow click is not lost to a search that redraws the board", async () => {
  const page = await open(`${home}#game=hex`);
  await says(page, ".panel .note", "Nodes:");
  await cell(page, "k1").click({ delay: 700 });
  await says(page, ".status", "Move 1 of 1: k1");
});

test("turning to Play adds no move, and a game keeps its seat and its names in other tabs", async () => {
  const page = await open(`${home}#game=hex:size=5,swap=none&moves=c3+a1+c2&at=1`);
  await ready(page);
  await press(page, "Play");
  await says(page, ".message", "Your move, as White");
  assert.deepEqual(await movesOf(page), ["c3", "a1", "c2"]);
  await cell(page, "e5").click();
  await says(page, ".status", /Move 3 of 3: \w+, by Beginner/);
  await press(page, "Review");
  await page.waitForURL(/review/);
  await page.reload();
  await says(page, ".variation", "(a1)");
  await ready(page);
  const { text } = await saved(page, page.getByText("Save as text"));
  assert.match(text, /first: Beginner\nsecond: human\n/);
  assert.match(page.url(), /seat=1/);
});

test("records are opened, pasted and saved whole, and the board as SVG", async () => {
  const page = await open(`${home}#game=pawns`);
  const record = (moves) =>
    `torneio-record 1\r\ngame: hex:size=5\r\nfirst: João\r\nsecond: <b>\r\nresult: 0-1\r\nending: resign\r\nmoves:\r\n${moves}\r\n`;
  const buffer = Buffer.from(record("c3 b4") + record("a1 b2 c3 d4"), "latin1");
  await ready(page);
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "two.txt", mimeType: "text/plain", buffer });
  await says(page, ".status", "Move 2 of 2: b4, by <b>. <b> wins. The loser resigned.");
  await page.getByLabel("Game of the file, from 1 to 2").fill("2");
  await page.keyboard.press("Enter");
  await says(page, ".status", "Move 4 of 4");
  await ready(page);
  for (const format of ["text", "SGF"]) {
    const { name, text } = await saved(page, page.getByText(`Save as ${format}`));
    writeFileSync(path.join(scratch, name), text);
    const expected = {
      moves: ["a1", "b2", "c3", "d4"],
      players: ["João", "<b>"],
      result: "second",
      ending: "resign",
    };
    assert.deepEqual(json(["show", "--record", name]).record, expected);
  }
  const { text } = await saved(page, page.getByRole("button", { name: "SVG" }));
  const numbers = await page.evaluate((file) => {
    const picture = new DOMParser().parseFromString(file, "image/svg+xml");
    return [...picture.querySelectorAll(".numbers text")].map((it) => it.textContent);
  }, text);
  assert.deepEqual(numbers, ["1", "2", "3", "4"]);

  for (const [pasted, selector, expected] of [
    ["https://hexworld.org/board/#7,c2:sd4", ".status", "Move 3 of 3: d4"],
    ["(;GM[11]SZ[5];B[a1];W[a1])", "[role=alert]", "The record cannot be read: line 1: move 2"],
  ]) {
    await press(page, "Paste…");
    await field(page, "Record").fill(pasted);
    await press(page, "Open");
    await says(page, selector, expected);
  }
});

test("a review graphs the game, and leads to its mistake and to what was better", async () => {
  writeFileSync(
    path.join(scratch, "lost.txt"),
    "torneio-record 1\ngame: hex:size=4,swap=none\nmoves:\nc2 b3 a1 c3\n",
  );
  const page = await open(await serve(["--record", "lost.txt"]));
  await press(page, "Review");
  await says(page, ".message", "The moves that lost most");
  assert.deepEqual(await page.locator(".mistakes li > button").allTextContents(), ["3. a1??"]);
  assert.equal(await page.locator(".graph .mistake").count(), 1);
  await press(page, "3. a1??");
  await page.locator("[data-badge=played]").waitFor();
  await photograph(page, "review");
  await page.locator(".mistakes .link").first().click();
  await says(page, ".lines", "loses");
  assert.equal(
    json(["solve", "hex:size=4,swap=none", "--moves", (await movesOf(page)).slice(0, 3).join(" ")])
      .winner,
    "first",
  );
  await says(page, ".variation", "(a1)");
});

test("a solution marks each move, and a click refutes one and shows why", async () => {
  const page = await open(`${home}#mode=explore&game=hex:size=4,swap=none`);
  await says(page, ".fate", "Lost (12)");
  const won = await page
    .locator("[data-badge=won]")
    .evaluateAll((all) => all.map((it) => it.dataset.at));
  assert.deepEqual(won, ["3", "6", "9", "12"]);
  await cell(page, "a1").click();
  await says(page, ".refuted", /a1 is refuted by \w+/);
  await says(page, ".message", "Proved: White (second) wins.");
  await says(page, ".reason", "White has a virtual connection");
  await photograph(page, "solution");
});

test("the page, each game's words and each solver's reasons are all in Portuguese", async () => {
  const sources = ["crates/board/web", "crates/ui/page"].flatMap((folder) =>
    readdirSync(folder).map((name) => readFileSync(path.join(folder, name), "utf8")),
  );
  const phrases = [...sources.join().matchAll(/\bt\(\s*"([^"]*)"/g)].map((match) => match[1]);
  assert.deepEqual(
    phrases.filter((phrase) => !(phrase in PORTUGUESE)),
    [],
  );

  const page = await open(home, { locale: "pt-PT" });
  await says(page, ".message", "É a tua vez (Pretas).");
  const games = [
    "hex:size=4",
    "amazons:size=4",
    "dots:size=2",
    "ouri",
    "pawns:size=3x5",
    "geometric:limit=2",
  ];
  for (const game of games) {
    const from = game === "ouri" ? "2-0-1-0-0-2-0-1-0-0-2-0-20-20-S" : "";
    const { line } = json([
      "solve",
      game,
      "--memory",
      "64MiB",
      ...(from ? ["--position", from] : []),
    ]);
    const moves = line.slice(0, 14);
    await page.goto(
      `${home}#${new URLSearchParams({ mode: "explore", game, position: from, moves: moves.join(" "), at: 0 })}`,
    );
    await says(page, ".status", "Posição inicial.");
    for (let ply = 1; ply <= moves.length; ply++) {
      await ready(page);
      await says(page, ".message", /provad/);
      await page.keyboard.press("ArrowRight");
      await says(page, ".status", `Jogada ${ply} de`);
    }
  }
  assert.deepEqual(
    await page.evaluate(async () => [...(await import("/phrases.js")).untranslated]),
    [],
  );
  await press(page, "Regras");
  await says(page, "dialog[open]", "As Vermelhas começam.");
  await press(page, "Fechar");
  await press(page, "English");
  await says(page, ".tabs", "Explore");
});

test("the theme follows the system until it is chosen", async () => {
  const page = await open(home, { colorScheme: "dark" });
  const red = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await red()) < 60);
  await press(page, "Light or dark");
  await page.reload();
  await ready(page);
  assert.ok((await red()) > 200);
});

test("a run is browsed while it plays, down to one game and its values", async () => {
  const match = [
    "match",
    "hex:size=5",
    "uct:playouts=200",
    "uct:playouts=10",
    "--figures",
    "--opening-plies",
    "2",
    "--threads",
    "1",
    "--out",
    "run",
  ];
  run([...match, "--pairs", "10"]);
  const page = await open(await serve(["run"]));
  await says(page, ".message", "run: 20 of 20 games");
  await says(page, ".standings", "uct:playouts=200 leads uct:playouts=10");
  const playing = launch([...match, "--pairs", "100000"]);
  await says(page, ".message", /run: [1-9][\d,]{2,} of 200,000 games/);
  playing.kill();

  await field(page, "Agent").selectOption("uct:playouts=10");
  await page.waitForURL(/agent/);
  await field(page, "Result").selectOption("The agent lost");
  await page.waitForURL(/lost/);
  await field(page, "Id").fill("3");
  await page.keyboard.press("Enter");
  await says(page, ".pages", "1–1 of 1");
  await page.locator(".games button").click();
  const row = readFileSync(path.join(scratch, "run/games.csv"), "utf8")
    .split("\n")
    .find((it) => it.startsWith("3,"));
  for (const tab of [page, await open(`${page.url().split("#")[0]}#mode=run&id=3`, PHONE)]) {
    await says(tab, ".status", /Value: .* wins\./);
    assert.deepEqual(await movesOf(tab), row.split(",")[8].split(" "));
    assert.equal(await tab.locator(".moves .given").count(), 2);
    await says(tab, ".standings", "Elo");
    await assertFitsAcross(tab);
  }
  await photograph(page, "run");
});

test("a program's own game and agents need no code for the page", async () => {
  const page = await open(await serve([], "semaforo"));
  await cell(page, "b2").click();
  await says(page, ".status", "Move 2 of 2");
  const { position } = json(
    ["show", "semaforo", "--moves", (await movesOf(page)).join(" ")],
    "semaforo",
  );
  assert.deepEqual(await marks(page), marksOf(position));
  await photograph(page, "own-game");
  await press(page, "Set up");
  await says(page, ".palette", "GRY");

  const other = await open(`${await serve([], "flat")}#mode=play&game=ouri`);
  await field(other, "Opponent").selectOption("flat");
  await says(other, ".seat", "flat");
  await cell(other, "A").click();
  await says(other, ".status", "by flat");
});
