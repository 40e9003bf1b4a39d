// Translation. A phrase is its own key in English, and `{0}` stands for its first value.

/** @type {Map<string, string> | undefined} */
let catalogue;

/** The phrases that were wanted in another language, and are not in its catalogue. */
export const untranslated = new Set();

/** @param {Record<string, string>} translations */
export function speak(translations) {
  catalogue = new Map(Object.entries(translations));
}

/**
 * @param {string} phrase
 * @param {(string | number)[]} values
 */
export function t(phrase, ...values) {
  if (catalogue && phrase && !catalogue.has(phrase)) untranslated.add(phrase);
  const wording = catalogue?.get(phrase) ?? phrase;
  return wording.replace(/\{(\d+)\}/g, (whole, index) => String(values[index] ?? whole));
}

/**
 * Translates a sentence that a game has written, whatever its numbers are.
 * @param {string} sentence
 */
export function said(sentence) {
  /** @type {string[]} */
  const numbers = [];
  const pattern = /[+-]?\d+(?:[…–][+-]?\d+)?/g;
  return t(
    sentence.replace(pattern, (number) => `{${numbers.push(number) - 1}}`),
    ...numbers,
  );
}

/**
 * A number with its sign, such as a value from −1 to +1.
 * @param {number} number
 */
export function signed(number, decimals = 2) {
  const digits = Math.abs(number).toFixed(decimals);
  return Number(digits) === 0 ? digits : (number < 0 ? "−" : "+") + digits;
}
