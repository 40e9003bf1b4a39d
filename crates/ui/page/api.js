// Talking to the server.

import { t } from "./phrases.js";

const LONGEST_PRESS = 1000;
/** @type {Promise<unknown>} */
let press = Promise.resolve();

addEventListener("pointerdown", () => {
  press = new Promise((end) => {
    // The click comes just after the release.
    addEventListener("pointerup", () => setTimeout(end), { once: true });
    setTimeout(end, LONGEST_PRESS);
  });
});

/** Waits while a button or a finger is down. What is redrawn between press and release loses the click. */
export function release() {
  return press;
}

/**
 * @param {string} route
 * @param {BodyInit} body
 * @param {AbortSignal} [signal]
 */
async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(`api/${route}`, { method: "POST", headers, body, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error(t("The server does not answer. Is `torneio ui` still running?"));
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Routes[R][0]} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[R][1]>}
 */
export async function ask(route, request, signal) {
  return (await post(route, JSON.stringify(request), signal)).json();
}

/**
 * Runs a search until it ends or `signal` is aborted, which closes the connection and so stops it.
 * @template {keyof Searches} R
 * @param {R} route
 * @param {Searches[R][0]} request
 * @param {AbortSignal} signal
 * @param {(news: Searches[R][1]) => void} hear
 */
export async function follow(route, request, signal, hear) {
  const { body } = await post(route, JSON.stringify(request), signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (begun + part.value).split("\n");
    begun = lines.pop() ?? "";
    for (const line of lines) {
      await release();
      signal.throwIfAborted();
      const news = JSON.parse(line);
      if (news.error) throw new Error(news.error);
      hear(news);
    }
  }
  signal.throwIfAborted();
}

/**
 * @param {Blob} file
 * @param {number} number Which of its games, from 1.
 * @param {string} game The game of a record that names none.
 * @returns {Promise<Opened>}
 */
export async function readRecord(file, number, game) {
  if (file.size > 64 << 20) throw new Error(t("The file is larger than the limit of 64 MiB."));
  return (await post(`open?${new URLSearchParams({ game, number: String(number) })}`, file)).json();
}
