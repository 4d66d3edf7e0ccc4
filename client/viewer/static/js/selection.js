// Choosing several rows of the list on the page, and the bar that acts on them all.

import { actionsForAll } from "./actions.js";
import { h, refill } from "./dom.js";
import { t } from "./words.js";

export const selectionBar = h("div.selection", { role: "toolbar", hidden: true });
const chosen = new Set(); // ids, which outlast the rows when a list is drawn again
const entries = new WeakMap(); // by checkbox
let lastClicked;

export function checkbox(entry) {
  const box = h("input", {
    type: "checkbox",
    checked: chosen.has(entry.id),
    tabindex: -1, // `x` does it for the keyboard, which so has one stop a row
    "aria-label": t("Select"),
    "data-key": `select ${entry.id}`,
    onclick: ({ shiftKey }) => {
      const [from, to] = [shiftKey ? lastClicked : entry.id, entry.id].map(placeOf);
      lastClicked = entry.id;
      const range = boxes().slice(Math.min(from, to), Math.max(from, to) + 1);
      choose(from < 0 ? [box] : range, box.checked);
    },
  });
  entries.set(box, entry);
  return h("label.pick", {}, box);
}

export function boxOf(row) {
  return row?.closest("li")?.querySelector(".pick input");
}

export function choose(some, wanted) {
  for (const box of some.filter(Boolean)) {
    box.checked = wanted;
    chosen[wanted ? "add" : "delete"](entries.get(box).id);
  }
  showSelection();
}

export function selectAll() {
  choose(boxes(), true);
}

export function clearSelection() {
  chosen.clear();
  choose(boxes(), false);
}

export function showSelection() {
  const selected = boxes()
    .filter((box) => box.checked)
    .map((box) => entries.get(box));
  const plain = (label, onclick) => h("button.plain", { onclick, "data-key": label }, t(label));
  refill(
    selectionBar,
    selected.length && [
      h("b", {}, t("{0} selected", selected.length)),
      selected.length < boxes().length && plain("Select all", selectAll),
      plain("Clear", clearSelection),
      h("div.actions", {}, actionsForAll(selected, clearSelection)),
    ],
  );
  selectionBar.hidden = !selected.length;
}

function boxes() {
  return [...document.querySelectorAll(".pick input")];
}

function placeOf(id) {
  return boxes().findIndex((box) => entries.get(box).id === id);
}
