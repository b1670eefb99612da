// The person's seat: draws the table, and turns clicks on answers and on the board into moves.
"use strict";

// `send` takes a move as a script writes it.
function startSeat(root, send) {
  const { story, words, moves } = JSON.parse(root.querySelector("script").textContent);
  const amounts = [...root.querySelectorAll(".amount")];
  const withAmount = (move) => `${move} ${amounts.at(-1)?.value ?? ""}`.trim();
  const onBoard = new Set(moves.map(([move]) => move));
  drawScene(root, story, 0, words);

  for (const button of root.querySelectorAll("[data-move]")) {
    const { move } = button.dataset;
    button.onclick = () => send("takesAmount" in button.dataset || onBoard.has(move) ? withAmount(move) : move);
  }
  for (const amount of amounts) {
    amount.oninput = () => amounts.forEach((other) => other === amount || (other.value = amount.value));
    amount.onkeydown = ({ key }) => key === "Enter" && root.querySelector("[data-takes-amount]")?.click();
  }

  linkHand(root);

  // Rings the points that can follow those picked so far. Picking the last one again takes it back.
  function ring(picked) {
    const [x, y] = crossings(story.boards[0][1]);
    const fitting = moves.filter(([, points]) => picked.every((point, at) => `${point}` === `${points[at]}`));
    const rings = new Map(picked.map((point) => [`${point}`, [point, () => ring(picked.slice(0, -1))]]));
    for (const [move, points] of fitting) {
      const point = points[picked.length];
      const isLast = points.length === picked.length + 1;
      rings.set(`${point}`, [point, () => (isLast ? send(withAmount(move)) : ring([...picked, point]))]);
    }
    const svg = root.querySelector(".board svg");
    const hadFocus = svg.contains(document.activeElement);
    svg.setAttribute("role", "group");
    for (const earlier of svg.querySelectorAll(".ring")) earlier.remove();
    for (const [[column, row], pick] of rings.values()) {
      const isPicked = picked.some((point) => `${point}` === `${[column, row]}`);
      const place = { cx: x(column), cy: y(row), r: 9.5, class: isPicked ? "ring picked" : "ring" };
      const label = `${String.fromCharCode(97 + column)}${row + 1}`;
      const circle = svg.appendChild(shape("circle", { ...place, role: "button", tabindex: 0, "aria-label": label }));
      circle.onclick = pick;
      circle.onkeydown = (event) => {
        if (!["Enter", " "].includes(event.key)) return;
        event.preventDefault();
        pick();
      };
    }
    if (hadFocus) svg.querySelector(".ring:not(.picked)").focus({ preventScroll: true });
  }

  if (moves.length) ring([]);
  const recent = root.querySelector(".recent");
  recent.scrollTop = recent.scrollHeight;
}

// Where every card on offer is in the person's hand, a click on it there does what its button does.
function linkHand(root) {
  const hand = [...(root.querySelector(".zones").children[root.dataset.seat].querySelector(".cards")?.children ?? [])];
  const links = [...root.querySelectorAll(".answer.card")].map((button) => {
    // One of two equal cards is offered by its place: "#2=9".
    const [, place, face] = button.textContent.match(/^(?:#(\d+)=)?(.*)$/s);
    const cards = place ? hand.slice(place - 1, place) : hand;
    return [button, cards.filter((card) => card.textContent === face && !card.matches(".spent"))];
  });
  if (!links.every(([, cards]) => cards.length)) return;
  for (const [button, cards] of links) {
    for (const card of cards) Object.assign(card, { onclick: button.onclick }).classList.add("playable");
  }
}
