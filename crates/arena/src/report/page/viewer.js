// Steps through games. A move lists the cells that it changes, each with the number of the drawn
// board, or sheet, to copy it from. Names and moves only ever enter the page as text.
"use strict";

const ENDINGS = {
  normal: "",
  resign: " by resignation",
  time: " on time",
  illegal: " by an illegal move",
  crash: " by a crash",
};

function cellsOf(board) {
  return new Map([...board.querySelectorAll("[data-cell]")].map((g) => [g.dataset.cell, g]));
}

function outline(cell) {
  const { x, y, width, height } = cell.firstElementChild.getBBox();
  // A hexagon or a square is ringed inside its edge, and a line outside.
  const margin = Math.min(width, height) < 10 ? 6 : -1;
  const side = Math.min(width, height) + 2 * margin;
  const isRound = Math.max(width, height) < 1.2 * Math.min(width, height);
  const [across, down] = isRound ? [side, side] : [width + 2 * margin, height + 2 * margin];
  const ring = document.createElementNS(cell.namespaceURI, "rect");
  const place = { x: x + (width - across) / 2, y: y + (height - down) / 2 };
  const shape = { ...place, width: across, height: down, rx: side / 2, class: "changed" };
  for (const [name, value] of Object.entries(shape)) ring.setAttribute(name, value);
  return ring;
}

function start(viewer) {
  const part = (selector) => viewer.querySelector(selector);
  const [captions, games] = JSON.parse(part("script").textContent);
  const boards = [...part("template").content.children];
  const sheets = boards.map(cellsOf);
  const [chooser, slider, moves] = [part("select"), part("input"), part(".moves")];
  let game;
  let ply;

  function draw() {
    const board = document.importNode(boards[0], true);
    const changes = game.frames.slice(0, ply + 1).flatMap((frame) => frame[3]);
    const latest = new Map(changes.map(([x, y, sheet]) => [`${x} ${y}`, sheet]));
    for (const [name, cell] of cellsOf(board)) {
      if (latest.has(name)) cell.replaceWith(sheets[latest.get(name)].get(name).cloneNode(true));
    }
    board.setAttribute("aria-label", `The board after ${ply} moves`);
    part(".board").replaceChildren(board);
    const cells = cellsOf(board);
    const changed = ply ? game.frames[ply][3].map(([x, y]) => cells.get(`${x} ${y}`)) : [];
    board.append(...changed.filter((cell) => cell.childElementCount > 0).map(outline));
  }

  function go(wanted) {
    const last = game.frames.length - 1;
    ply = Math.max(0, Math.min(wanted, last));
    const [move, seat, caption] = game.frames[ply];
    draw();
    slider.value = ply;
    part(".caption").textContent = captions[caption];
    let status = ply ? `Move ${ply} of ${last}: ${move}, by ${game.seats[seat]}.` : "The start.";
    if (ply === last) {
      const ending = ENDINGS[game.ending] ?? ` (${game.ending})`;
      status += ` ${game.fault ?? `Result: ${game.result}${ending}`}.`;
    }
    part(".status").textContent = status;
    part(".current")?.classList.remove("current");
    const current = moves.children[ply - 1];
    current?.classList.add("current");
    moves.scrollTop = current ? current.offsetTop - moves.clientHeight / 2 : 0;
  }

  function choose(index) {
    chooser.selectedIndex = Math.max(0, Math.min(index, games.length - 1));
    game = games[chooser.selectedIndex];
    slider.max = game.frames.length - 1;
    part(".seats").textContent = `First: ${game.seats[0]}\nSecond: ${game.seats[1]}`;
    moves.replaceChildren();
    game.frames.slice(1).forEach(([move, seat], index) => {
      const item = moves.appendChild(document.createElement("span"));
      item.textContent = move;
      item.className = seat ? "second" : "first";
      item.addEventListener("click", () => go(index + 1));
    });
    go(0);
  }

  const actions = new Map([
    ["Home", () => go(0)],
    ["ArrowLeft", () => go(ply - 1)],
    ["ArrowRight", () => go(ply + 1)],
    ["End", () => go(Infinity)],
    ["ArrowUp", () => choose(chooser.selectedIndex - 1)],
    ["ArrowDown", () => choose(chooser.selectedIndex + 1)],
  ]);
  viewer.addEventListener("keydown", (event) => {
    if (!actions.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions.get(event.key)();
  });
  for (const button of viewer.querySelectorAll("button")) {
    button.addEventListener("click", actions.get(button.dataset.go));
  }
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  chooser.addEventListener("change", () => choose(chooser.selectedIndex));
  for (const { id, opening, seats, result } of games) {
    const place = opening === null ? `id ${id}` : `opening ${opening}, id ${id}`;
    chooser.add(new Option(`${seats[0]} ${result} ${seats[1]} (${place})`));
  }
  choose(0);
}

document.querySelectorAll(".viewer").forEach(start);
