// The keyboard.

import { facts, h, openDialog } from "./dom.js";
import { allRows } from "./entries.js";
import { go, link, route } from "./route.js";
import { boxOf, choose, clearSelection, selectAll, selectionBar } from "./selection.js";
import { VIEWS } from "./views/index.js";
import { t } from "./words.js";

const SHORTCUTS = [
  ["/", "Search"],
  ["j k", "Next or previous row"],
  ["Enter", "Open the row"],
  ["x", "Select the row"],
  ["J K", "Select as you move"],
  ["*", "Select all"],
  ["e", "Edit"],
  ["p", "Pin or unpin"],
  ["r", "Renew or restore"],
  ["a", "Archive"],
  ["u", "Undo archiving"],
  ["m", "Move"],
  ["f", "Forget"],
  [
    Object.keys(VIEWS)
      .map((_, at) => at + 1)
      .join(" "),
    "Go to a view",
  ],
  ["Esc", "Close, or clear the selection"],
];
const STEPS = { j: 1, k: -1, J: 1, K: -1 };
const ARROWS = { ArrowDown: 1, ArrowUp: -1 };

export function showShortcuts() {
  const line = ([keys, does]) => [keys.split(" ").map((key) => h("kbd", {}, key)), t(does)];
  const close = h("button", { onclick: () => dialog.close() }, t("Close"));
  const dialog = openDialog(t("Keyboard"), facts(SHORTCUTS.map(line)), h("div.buttons", {}, close));
}

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const typing = event.target.matches("input:not([type=checkbox]), select");
  const act = typing ? inField(event) : onPage(event);
  if (!act) return;
  event.preventDefault();
  act();
}

function inField({ key, target }) {
  if (key === "ArrowDown" && target.type === "search") return () => allRows()[0]?.focus();
  if (key === "Escape" && !target.value) return () => target.blur();
}

function onPage({ key, target, shiftKey, repeat }) {
  const view = Object.keys(VIEWS)[key - 1];
  const by = STEPS[key] ?? (target.matches("a.row") && ARROWS[key]);
  if (view !== undefined) return () => turnTo(view);
  if (by) return () => step(by, shiftKey);
  if (repeat) return null; // a key that is held down acts once
  if (key === "x") return toggle;
  if (key === "*") return selectAll;
  if (key === "/") return focusSearch;
  if (key === "?") return showShortcuts;
  if (key === "Escape") return route().id ? () => go({ id: "" }) : clearSelection;
  // The selection comes before the open row, unless the pane hides it.
  const owner = selectionBar.hidden || selectionBar.closest("[inert]") ? "#detail" : ".selection";
  const button = document.querySelector(
    `:is(${owner}, #toast) [aria-keyshortcuts="${CSS.escape(key)}"]`,
  );
  return button && (() => button.click());
}

function currentRow() {
  const focused = document.activeElement.closest("li")?.querySelector("a.row");
  return focused ?? allRows().find((row) => row.dataset.id === route().id);
}

function toggle() {
  const box = boxOf(currentRow());
  choose([box], !box?.checked);
}

function step(by, selecting) {
  const [rows, current] = [allRows(), currentRow()];
  const next = rows[Math.max(0, rows.indexOf(current) + by)];
  if (selecting) choose([current, next].map(boxOf), true);
  next?.focus();
  if (next && route().id) go({ id: next.dataset.id }, { replace: true });
}

function turnTo(view) {
  location.hash = link({ view }, { scope: route().scope });
}

function focusSearch() {
  const covered = document.getElementById("view").inert;
  if (route().view) go({ view: "", page: "", id: "" });
  else if (covered) go({ id: "" });
  const box = document.querySelector("input[type=search]");
  box.focus();
  box.select();
}
