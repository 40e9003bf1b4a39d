// The rest of the page of `torneio ui`: its address, language and theme, runs, and other games.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { PORTUGUESE } from "../../crates/ui/page/portuguese.js";
import { cell, field, movesOf, ready } from "./controls.js";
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
  says,
  scratch,
  serve,
} from "./support.js";

const home = await serve();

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
