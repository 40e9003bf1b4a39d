// Starts the programs and Chromium for a file of tests, and ends them after it.
//
// TORNEIO_PROGRAMS is the folder of the built programs, CHROMIUM the browser, and SCREENSHOTS a
// folder in which to leave pictures of the pages.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach } from "node:test";

import { chromium } from "playwright-core";

const { CARGO_TARGET_DIR = "target", CHROMIUM, PATH, SCREENSHOTS, TORNEIO_PROGRAMS } = process.env;
const programs = path.resolve(TORNEIO_PROGRAMS ?? path.join(CARGO_TARGET_DIR, "debug"));

export const scratch = mkdtempSync(path.join(tmpdir(), "torneio-"));
export const PHONE = { viewport: { width: 380, height: 780 }, hasTouch: true, isMobile: true };

const onPath = PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-gpu", "--disable-quic"],
});
const servers = [];
let faults = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const found = faults;
  faults = [];
  assert.deepEqual(found, []);
});

after(async () => {
  servers.forEach((server) => server.kill());
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** What a command prints. */
export function run(words, program = "torneio") {
  const options = { cwd: scratch, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] };
  return execFileSync(path.join(programs, program), words, options);
}

export function json(words, program) {
  return JSON.parse(run([...words, "--json"], program));
}

/** Starts a command that goes on until the tests end. */
export function launch(words, program = "torneio") {
  const options = { cwd: scratch, stdio: ["ignore", "pipe", "ignore"] };
  return servers[servers.push(spawn(path.join(programs, program), words, options)) - 1];
}

/** Starts `ui`, and gives its address. */
export async function serve(words = [], program) {
  const limits = ["--memory", "64MiB", "--threads", "1"];
  const server = launch(["ui", "--no-open", "--port", "0", ...limits, ...words], program);
  const [address] = await once(createInterface(server.stdout), "line");
  return address;
}

/** A new visitor's tab. A script error, or a request to another place, fails the test. */
export async function open(address, options = {}) {
  const viewport = { width: 1360, height: 820 };
  const context = await browser.newContext({ viewport, locale: "en-GB", ...options });
  const page = await context.newPage();
  const home = address.startsWith("file:") ? address.split("#")[0] : new URL(address).origin;
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (message) => /Content.Security/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
  await page.goto(address);
  return page;
}

/** Waits until some element that the selector finds has this text. */
export function says(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

/** The name and the text of the file that a button saves. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** What stands on a board, as the texts of its marks by their cells. */
export async function marks(within) {
  const read = (cells) => cells.map(({ dataset }) => [dataset.cell, dataset.mark.slice(1)]);
  return Object.fromEntries(await within.locator(".board [data-cell]").evaluateAll(read));
}

/** The same for a position's text, on a board of squares or hexagons. */
export function marksOf(position) {
  const cells = [...position.split(" ")[0].split("/").reverse().join("")];
  return Object.fromEntries([...cells.entries()].filter(([, letter]) => letter !== "."));
}

export async function assertFitsAcross(page) {
  const { width } = page.viewportSize();
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
}

export async function photograph(page, name) {
  if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`) });
}
