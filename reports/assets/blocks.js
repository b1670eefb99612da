// Brings a document's blocks to life: tables, buttons, sliders and replays.
"use strict";

// Some browsers refill a control after Back or Forward whatever it asks, and do so just after these events.
function whenShown(catchUp) {
  for (const name of ["pageshow", "popstate"]) addEventListener(name, () => setTimeout(catchUp));
}

// Tables

// A table that is too wide for the screen is shown a row at a time, with each figure beside its column's name.
function fitTables() {
  for (const box of document.querySelectorAll(".scroll")) {
    if (!box.clientWidth) continue;
    box.classList.remove("stacked");
    if (box.scrollWidth <= box.clientWidth) continue;
    const names = [...box.querySelectorAll("th")].map((heading) => heading.textContent);
    for (const cell of box.querySelectorAll("td")) cell.dataset.column = names[cell.cellIndex];
    box.classList.add("stacked");
  }
}

// Buttons

async function copy(button) {
  const source = button.closest(".code").querySelector("code");
  try {
    await navigator.clipboard.writeText(source.textContent);
  } catch {
    // A page opened from disk may have no clipboard. The text is then left selected.
    getSelection().selectAllChildren(source);
    if (!document.execCommand("copy")) return;
  }
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = button.dataset.ready), 1500);
}

// Sliders

function startSliders(root) {
  const { values, stops } = JSON.parse(root.querySelector("script").textContent);
  const sliders = [...root.querySelectorAll(".dials input")];

  // The played rules that have the moved slider's value, and are nearest to the other sliders.
  function nearest(moved) {
    const wanted = sliders.map((slider) => Number(slider.value));
    const gap = ([places]) => places.reduce((sum, place, at) => sum + Math.abs(place - wanted[at]) / values[at].length, 0);
    const fitting = stops.filter(([places]) => places[moved] === wanted[moved]);
    const stop = fitting.reduce((best, other) => (gap(other) < gap(best) ? other : best));
    root.querySelector(".others-moved").hidden = gap(stop) === 0;
    return stop;
  }

  function show([places, note, marks]) {
    sliders.forEach((slider, at) => {
      slider.value = places[at];
      slider.ariaValueText = slider.labels[0].querySelector("b").textContent = values[at][places[at]];
    });
    root.querySelector(".trust").textContent = note;
    root.querySelectorAll(".gauge").forEach((gauge, at) => showMark(gauge, marks[at]));
  }

  sliders.forEach((slider, at) => (slider.oninput = () => show(nearest(at))));
  whenShown(() => show(nearest(0)));
}

function showMark(gauge, [level, word, text, ends]) {
  const [badge, mark] = [gauge.querySelector(".badge"), gauge.querySelector(".mark:not(.former)")];
  const [bar, dot] = [mark.querySelector(".bar"), mark.querySelector(".dot")];
  badge.className = `badge ${level}`;
  badge.lastChild.textContent = word;
  mark.querySelector(".value").lastElementChild.textContent = text;
  bar.hidden = dot.hidden = !ends;
  if (!ends) return;
  const [low, value, high] = ends;
  Object.assign(bar.style, { left: `${low}%`, right: `${100 - high}%` });
  dot.style.left = `${value}%`;
}

// Replays

function drawOpinion([remark, answers]) {
  const rows = answers.map(([label, share, text, wasGiven]) => {
    const bar = element("span", "share");
    bar.style.width = `${100 * share}%`;
    return element("li", wasGiven ? "given" : "", element("span", "", label), element("span", "", bar), element("span", "", text));
  });
  return [element("p", "", remark), element("ul", "", ...rows)];
}

function startReplays(root, page) {
  const part = (name) => root.querySelector(`.${name}`);
  const [choice, slider] = [part("game-choice"), part("slider")];
  let story;

  function show(wanted) {
    const last = story.steps.length - 1;
    const at = Math.min(Math.max(wanted, 0), last);
    const [heading, lines] = story.steps[at];
    slider.value = at;
    part("position").textContent = `${at + 1} / ${last + 1}`;
    part("step-heading").textContent = heading;
    part("step-lines").replaceChildren(...lines.map((line) => element("li", "", line)));
    part("opinion").replaceChildren(...(story.opinions?.[at] ? drawOpinion(story.opinions[at]) : []));
    const table = drawScene(root, story, at, page.words);
    const piles = table.flatMap((zone) => zone[2]).map((pile) => (isShared(pile, table) ? "shared" : "chips"));
    for (const entry of root.querySelectorAll("[data-look]")) {
      entry.hidden = ![...story.looks, ...piles].includes(entry.dataset.look);
    }
    for (const name of ["first", "back"]) part(name).setAttribute("aria-disabled", at === 0);
    for (const name of ["next", "last"]) part(name).setAttribute("aria-disabled", at === last);
  }

  function open() {
    const game = page.replays[choice.value];
    story = game.story;
    slider.max = story.steps.length - 1;
    part("story-title").textContent = story.title;
    part("special-means").textContent = story.special || part("special-means").dataset.usual;
    root.querySelector(".code code").textContent = game.command;
    show(0);
  }

  const move = (steps) => show(Number(slider.value) + steps);
  choice.onchange = open;
  slider.oninput = () => move(0);
  part("first").onclick = () => move(-Infinity);
  part("back").onclick = () => move(-1);
  part("next").onclick = () => move(1);
  part("last").onclick = () => move(Infinity);
  addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // Alt with an arrow is the browser's Back or Forward.
    if (!steps || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const { top, bottom } = root.getBoundingClientRect();
    const isWatched = top < innerHeight && bottom > 0 && !event.target.matches("select, input, .scroll");
    if (!(isWatched || root.contains(event.target))) return;
    event.preventDefault();
    move(steps);
  });
  whenShown(() => (page.replays[choice.value].story === story ? move(0) : open()));
  open();
}

// `page` is the data that came with the blocks under `root`.
function startBlocks(root, page) {
  for (const button of root.querySelectorAll(".copy")) button.onclick = () => copy(button);
  for (const replays of root.querySelectorAll(".replays")) startReplays(replays, page);
  root.querySelectorAll(".sliders").forEach(startSliders);
  fitTables();
}

addEventListener("toggle", fitTables, true);
