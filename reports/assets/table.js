// Draws a table: cards, chips and a board. Text is only ever set as text, never as HTML.
"use strict";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function drawCard([face, colour, ...marks]) {
  const looks = ["card", colour, ...marks, face ? "" : "unseen"];
  return element("span", looks.join(" "), face || "?");
}

// Up to this many of a seat's chips are drawn one by one. More make a bar, and so does a shared pile such as a wall.
const COUNTABLE = 40;

function isShared([name], table) {
  return table.filter((zone) => zone[2].some((pile) => pile[0] === name)).length === 1;
}

function drawChips([name, count], most, shared) {
  const held = Math.max(count ?? 0, 0);
  const tray = element("span", "tray");
  if (most <= COUNTABLE && !shared) {
    tray.append(...Array.from({ length: held }, () => element("span", "chip")));
  } else {
    tray.appendChild(element("span", shared ? "stack shared" : "stack")).style.width = `${(100 * held) / most}%`;
  }
  const figure = element("b", "", count === null ? "?" : String(count));
  return element("div", "chips", element("span", "group-name", name), figure, tray);
}

function drawZone([label, groups, piles], most, table) {
  const cards = groups
    .filter(([, held]) => held.length)
    .map(([name, held]) =>
      element("div", "group", element("span", "group-name", name), element("div", "cards", ...held.map(drawCard))),
    );
  const chips = piles.map((pile) => drawChips(pile, most, isShared(pile, table)));
  return element("div", "zone", element("h5", "", label), ...chips, element("div", "groups", ...cards));
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

const CELL = 20;

// Where each column and each row lies, with row 1 at the bottom.
function crossings(rows) {
  return [(column) => (column + 1.4) * CELL, (row) => (rows - row - 0.3) * CELL];
}

// Pieces stand on the crossings. Seat 0's are round and seat 1's square.
function drawBoard([columns, rows, pieces, legend], words) {
  const [x, y] = crossings(rows);
  const svg = shape("svg", { viewBox: `0 0 ${(columns + 1.1) * CELL} ${(rows + 1.1) * CELL}`, role: "img" });
  svg.setAttribute("aria-label", words.diagram);
  svg.style.maxWidth = `${Math.min((columns + 1) * 40, 560)}px`;
  for (let column = 0; column < columns; column++) {
    svg.append(shape("line", { x1: x(column), x2: x(column), y1: y(0), y2: y(rows - 1) }));
    svg.append(shape("text", { x: x(column), y: y(-0.95), class: "edge" }, String.fromCharCode(97 + column)));
  }
  for (let row = 0; row < rows; row++) {
    svg.append(shape("line", { x1: x(0), x2: x(columns - 1), y1: y(row), y2: y(row) }));
    svg.append(shape("text", { x: x(-0.95), y: y(row), class: "edge" }, row + 1));
  }
  for (const [column, row, face, seat, isAsleep] of pieces) {
    const piece = shape("g", { class: `piece seat-${seat ? 1 : 0}${isAsleep ? " asleep" : ""}` });
    const outline = { x: x(column) - 8.5, y: y(row) - 8.5, width: 17, height: 17, rx: seat ? 3 : 8.5 };
    piece.append(shape("rect", outline), shape("text", { x: x(column), y: y(row) }, face));
    svg.append(piece);
  }
  return [svg, element("p", "legend", words.board), element("p", "legend", legend)];
}

// Draws one step of a packed story into the `.zones` and the `.board` under `root`, and returns its zones.
function drawScene(root, story, at, words) {
  const [, , zones, board] = story.steps[at];
  const table = zones.map((number) => story.zones[number]);
  root.querySelector(".zones").replaceChildren(...table.map((zone) => drawZone(zone, story.most_chips, table)));
  root.querySelector(".board").replaceChildren(...(board === null ? [] : drawBoard(story.boards[board], words)));
  return table;
}
