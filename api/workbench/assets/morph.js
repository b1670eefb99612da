// Brings a part of the page into line with new markup. What has not changed is left alone, and so keeps its focus.
"use strict";

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.matches("[data-kept]")) return;
  // Read before its children are moved out of it.
  const { value, checked } = fresh;
  for (const { name } of [...old.attributes]) {
    // The reader opens and closes a `details`.
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
  const isBeingTyped = old === document.activeElement && old.type === "text";
  if (old.type === "checkbox") old.checked = checked;
  else if (old.matches("select, input:not([type=file])") && !isBeingTyped && old.value !== value) old.value = value;
}

// Children are paired by their ids, and those with none by their order.
function morphChildren(old, fresh) {
  const spare = new Map();
  const kindOf = (node) => `${node.nodeName} ${node.id ?? ""}`;
  for (const child of old.childNodes) spare.set(kindOf(child), [...(spare.get(kindOf(child)) ?? []), child]);
  const pairs = [...fresh.childNodes].map((child) => [spare.get(kindOf(child))?.shift(), child]);
  for (const child of [...spare.values()].flat()) child.remove();
  // Moving an element would take its focus away, so the others are moved round it.
  let next = old.firstChild;
  for (const [kept, child] of pairs) {
    if (kept?.contains(document.activeElement)) next = kept;
    if (kept && kept === next) next = next.nextSibling;
    else old.insertBefore(kept ?? child, next);
    if (kept) morph(kept, child);
  }
}
