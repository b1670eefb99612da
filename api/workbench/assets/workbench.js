// The address holds a page's state. A control changes the address, and the server draws the page for the new one.
"use strict";

const fields = new URLSearchParams(location.search);
const main = document.getElementById("main");
const offline = document.getElementById("offline");

// Gives null if the server is gone, or is a later one with another token.
async function request(path, options) {
  try {
    const response = await fetch(path, options);
    offline.hidden = response.status !== 403;
    return offline.hidden ? response : null;
  } catch {
    if (!options?.signal?.aborted) offline.hidden = false;
    return null;
  }
}

// The page

let isDrawing = false;
let isStale = false;
let polling;

async function redraw() {
  isStale = true;
  if (isDrawing) return;
  isDrawing = true;
  while (isStale) {
    isStale = false;
    showAddress();
    const markup = await (await request(location.href))?.text().catch(() => "");
    const fresh = markup && new DOMParser().parseFromString(markup, "text/html").getElementById("main");
    // A page for an older address would put back the controls that have moved since.
    if (fresh && !isStale) morph(main, fresh);
    if (markup && !fresh) Object.assign(offline, { hidden: false, textContent: markup });
  }
  isDrawing = false;
  settle();
}

function showAddress() {
  if (location.search !== `?${fields}`) history.replaceState(null, "", `?${fields}`);
}

function settle() {
  for (const control of main.querySelectorAll("[data-pinned]")) {
    if (!fields.has(control.name)) fields.set(control.name, control.value);
  }
  showAddress();
  follow();
  clearTimeout(polling);
  if (main.dataset.polls && offline.hidden) polling = setTimeout(redraw, 1000 * main.dataset.polls);
  document.body.dataset.drawn = "yes";
}

function change(control) {
  const prefixes = control.dataset.clears?.split(" ") ?? [];
  for (const name of [...fields.keys()]) {
    if (prefixes.some((prefix) => name.startsWith(prefix))) fields.delete(name);
  }
  const value = control.type === "checkbox" ? String(control.checked) : control.value;
  if (value === control.dataset.usual) fields.delete(control.name);
  else if (control.name) fields.set(control.name, value);
  if ("reloads" in control.dataset) return location.replace(`?${fields}`);
  if (control.type === "range") document.getElementById(`field-${control.name}`).value = value;
  // An undoing button goes away, and its control takes the focus.
  if (control.matches("button")) document.getElementById(`field-${control.name}`)?.focus({ preventScroll: true });
  delete document.body.dataset.drawn;
  follow();
  redraw();
}

// Regions

// By region: the address that it was last filled for, the timer of its next question, and the question in hand.
const regions = new WeakMap();

function stateOf(region) {
  if (!regions.has(region)) regions.set(region, {});
  return regions.get(region);
}

function follow() {
  for (const region of main.querySelectorAll("[data-follows]")) {
    const state = stateOf(region);
    if (state.address === `${fields}`) continue;
    state.address = `${fields}`;
    state.asking?.abort();
    region.dataset.state = "waiting";
    clearTimeout(state.timer);
    state.timer = setTimeout(() => ask(region.id, region), region.dataset.follows);
  }
}

async function ask(task, region, extra = "", body = null) {
  const state = stateOf(region);
  state.asking?.abort();
  const { signal } = (state.asking = new AbortController());
  region.dataset.state = "waiting";
  showProblem(region, "");
  const response = await request(`/ask/${task}?${fields}&${extra}`, { method: "POST", body, signal });
  let last = {};
  try {
    for await (const line of linesOf(response)) show(region, (last = JSON.parse(line)));
  } catch {
    if (!signal.aborted) offline.hidden = false;
  }
  if (signal.aborted) return;
  const isWhole = "html" in last || "go" in last || "problem" in last || last.done === 1;
  if (!isWhole && offline.hidden) showProblem(region, main.dataset.cutShort);
  if (last.done !== 1) region.querySelector(".status").hidden = true;
  region.dataset.state = "go" in last ? "waiting" : isWhole && !last.problem ? "done" : "failed";
}

async function* linesOf(response) {
  const reader = response?.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

function show(region, reply) {
  if ("go" in reply) location.assign(reply.go);
  if ("problem" in reply) showProblem(region, reply.problem);
  if ("html" in reply) fill(region, reply.html);
  if ("status" in reply) {
    const [status, bar] = [region.querySelector(".status"), region.querySelector("progress")];
    status.hidden = false;
    status.firstChild.textContent = reply.status;
    bar.hidden = reply.done === 1;
    if (reply.done === null) bar.removeAttribute("value");
    else bar.value = reply.done;
  }
}

function showProblem(region, message) {
  const note = region.querySelector(":scope > .problem-note");
  note.hidden = !message;
  note.replaceChildren(...message.split("`").map((part, at) => (at % 2 ? element("code", "", part) : part)));
  if (message && region.id === "figures") glance(message.replaceAll("`", ""));
}

function fill(region, markup) {
  const content = region.querySelector(".content");
  const fresh = content.cloneNode();
  const hadFocus = content.contains(document.activeElement);
  fresh.innerHTML = markup;
  region.dataset.state = "filling";
  if (region.id === "figures") {
    morph(content, fresh);
    glance(content.querySelector(".headline").textContent);
  } else {
    content.replaceChildren(...fresh.childNodes);
  }
  startBlocks(content, JSON.parse(content.querySelector(".page-data")?.textContent ?? "null"));
  const seat = content.querySelector(".seat");
  if (!seat) return;
  startSeat(seat, (move) => {
    if (region.dataset.state !== "waiting") ask("table", region, new URLSearchParams({ at: seat.dataset.at, move }));
  });
  // On the question and not on an answer, so that a key that is held down makes no second move.
  if (hadFocus) seat.querySelector(".turn").focus({ preventScroll: true });
}

// On a phone the figures are far below the controls, so their headline stays in sight.
function glance(text) {
  Object.assign(document.getElementById("glance"), { hidden: false, textContent: `${text} ↓` });
}

function hideGlanceAtTheFigures() {
  const bar = document.getElementById("glance");
  const figures = bar && document.getElementById("figures");
  bar?.classList.toggle("has-arrived", figures.getBoundingClientRect().top < 0.7 * innerHeight);
}

// Events

main.addEventListener("input", ({ target }) => {
  if (target.name) change(target);
});

main.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { ask: task, into, with: extra, confirm: warning, clears } = button?.dataset ?? {};
  if (task && (!warning || confirm(warning))) ask(task, document.getElementById(into), extra);
  else if (button?.name || clears) change(button);
  else if (button?.matches(".copy")) copy(button);
});

main.addEventListener("change", ({ target }) => {
  const [file] = target.files ?? [];
  if (!file) return;
  const { upload, into, most, tooLarge } = target.dataset;
  const region = document.getElementById(into);
  if (file.size > most) showProblem(region, tooLarge);
  else ask(upload, region, new URLSearchParams({ name: file.name }), file);
  target.value = "";
});

addEventListener("resize", fitTables);
addEventListener("scroll", hideGlanceAtTheFigures);
// A page that Back brings out of the browser's memory has lost its questions.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("pagehide", () => main.querySelectorAll(".region").forEach((one) => stateOf(one).asking?.abort()));
settle();
