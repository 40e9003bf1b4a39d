// What the browser remembers of the user's choices.

/** @typedef {"language" | "theme" | "opponent" | "analyst"} Preference */

/** @param {Preference} name */
export function preferred(name) {
  return localStorage.getItem(`torneio ${name}`) ?? "";
}

/**
 * @param {Preference} name
 * @param {string} value
 */
export function prefer(name, value) {
  localStorage.setItem(`torneio ${name}`, value);
}

export const language =
  preferred("language") || (navigator.language.startsWith("pt") ? "pt" : "en");
