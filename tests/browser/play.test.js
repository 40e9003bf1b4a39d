// Playing a game on the page of `torneio ui`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { GAMES, cell, field, movesOf, ready, type } from "./controls.js";
import {
  PHONE,
  assertFitsAcross,
  json,
  marks,
  marksOf,
  open,
  photograph,
  press,
  saved,
  says,
  serve,
} from "./support.js";

const home = await serve();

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
