// The controls of the page of `torneio ui`, as its tests work them.

/** Each game, a first move, and the cells that play it. */
export const GAMES = [
  ["amazons", "c1-c6(e6)", ["c1", "c6", "e6"]],
  ["dots", "b2-b3", ["b2-b3"]],
  ["hex", "f6", ["f6"]],
  ["ouri", "C", ["C"]],
  ["pawns", "e2e4", ["e2", "e4"]],
  ["geometric", "b1-b5", ["b1", "b5"]],
];

export const cell = (page, name) =>
  page.locator(".board").getByRole("button", { name, exact: true });
export const movesOf = (page) => page.locator(".moves .notation").allTextContents();
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const ready = (page) => page.locator("main[aria-busy=false]").waitFor();

export async function type(page, move) {
  await ready(page);
  await field(page, "Type a move").fill(move);
  await page.keyboard.press("Enter");
}
