// Making elements. Text only ever enters a page through `append`, so it cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Those that begin with `on` are listeners.
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out those that are not there.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child != null));
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * A list to choose from, under its label.
 * @param {string} label
 * @param {string[][]} choices Each is a value and its name.
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function chooser(label, choices, chosen, onChange) {
  const options = choices.map(([value, name]) => new Option(name, value, false, value === chosen));
  // Without this, Back would restore an old choice beside a board that shows another.
  const select = html("select", { "aria-label": label, autocomplete: "off" }, ...options);
  select.addEventListener("change", () => onChange(select.value));
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/**
 * @param {string} name
 * @param {string | Element} contents
 */
export function download(name, contents) {
  const text =
    typeof contents === "string" ? contents : new XMLSerializer().serializeToString(contents);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
