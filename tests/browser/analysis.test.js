// Setting up, exploring, reviewing and solving on the page of `torneio ui`.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { cell, field, movesOf, ready } from "./controls.js";
import { json, marks, open, photograph, press, saved, says, scratch, serve } from "./support.js";

const home = await serve();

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

test("a slow click is not lost to a search that redraws the board", async () => {
  const page = await open(`${home}#game=hex`);
  await says(page, ".panel .note", "Nodes:");
  await cell(page, "k1").click({ delay: 700 });
  await says(page, ".status", "Move 1 of 1: k1");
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
