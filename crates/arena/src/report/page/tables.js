// The tables as LaTeX and Markdown, and their labels on a narrow screen.

import { button, download, html } from "./dom.js";

/**
 * The text of each cell, with its small print in brackets.
 * @param {HTMLTableElement} table
 */
function cellsOf(table) {
  const text = (/** @type {HTMLTableCellElement} */ cell) => {
    const below = cell.querySelector("small")?.textContent;
    const whole = cell.textContent ?? "";
    const joined = below ? `${whole.slice(0, -below.length)} (${below})` : whole;
    return joined.replace(/\s+/g, " ");
  };
  return [...table.rows].map((row) => [...row.cells].map(text));
}

/** @param {HTMLTableElement} table */
function liesLeft(table) {
  return [...table.rows[0].cells].map((cell) => cell.classList.contains("text"));
}

/** @type {Record<string, string>} */
const LATEX = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // After the end of a row, these two would be read as part of its command.
  "[": "{[}",
  "*": "{*}",
  "−": "$-$",
  "–": "--",
  µ: "$\\mu$",
  "…": "\\ldots{}",
};

/** @param {HTMLTableElement} table */
function toLatex(table) {
  const escaped = (/** @type {string} */ text) =>
    text.replace(/[\\~^<>|[*−–µ…#$%&_{}]/g, (sign) => LATEX[sign] ?? `\\${sign}`);
  const rows = cellsOf(table).map((row) => `${row.map(escaped).join(" & ")} \\\\`);
  if (table.tHead) rows.splice(1, 0, "\\hline");
  const columns = liesLeft(table).map((isLeft) => (isLeft ? "l" : "r"));
  const lines = [`\\begin{tabular}{${columns.join("")}}`, "\\hline", ...rows, "\\hline"];
  return `${lines.join("\n")}\n\\end{tabular}\n`;
}

/** @param {HTMLTableElement} table */
function toMarkdown(table) {
  const escaped = (/** @type {string} */ text) => text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&");
  const rows = cellsOf(table).map((row) => row.map(escaped));
  if (!table.tHead) rows.unshift(rows[0].map(() => ""));
  const columns = liesLeft(table).map((isLeft) => (isLeft ? "---" : "--:"));
  rows.splice(1, 0, columns);
  return rows.map((row) => `| ${row.join(" | ")} |\n`).join("");
}

/** @param {HTMLTableElement} table */
export function equipTable(table) {
  const part = table.closest(".table");
  const names = [table.closest("section")?.querySelector("h2"), part?.querySelector("h3, summary")];
  const title = names.map((name) => name?.textContent ?? "").join(" ");
  const file = (title.toLowerCase().match(/[a-z0-9]+/g) ?? ["table"]).join("-");
  const latex = button("LaTeX", () => download(`${file}.tex`, toLatex(table)));
  const markdown = button("Markdown", () => download(`${file}.md`, toMarkdown(table)));
  part?.append(html("p", { class: "saving" }, "Save as ", latex, markdown));

  // A narrow screen shows each row as a card, in which each number stands under its column's name.
  const labels = [...(table.tHead?.rows[0].cells ?? [])].map((cell) =>
    cell.title ? `against ${cell.title}` : (cell.textContent ?? ""),
  );
  for (const row of table.tBodies[0].rows) {
    labels.forEach((label, column) => column && (row.cells[column].dataset.label = label));
  }
}
