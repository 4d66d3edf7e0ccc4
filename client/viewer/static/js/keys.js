// The keyboard.

import { h, openDialog } from "./dom.js";
import { go, link, route } from "./route.js";
import { VIEWS } from "./views/index.js";
import { t } from "./words.js";

const SHORTCUTS = [
  ["/", "Search"],
  ["j k", "Next or previous row"],
  ["Enter", "Open the row"],
  ["e", "Edit"],
  ["p", "Pin or unpin"],
  ["r", "Renew or restore"],
  ["f", "Forget"],
  ["1 2 3 4", "Go to a view"],
  ["Esc", "Close"],
];

export function showShortcuts() {
  const line = ([keys, does]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, t(does)),
  ];
  const close = h("button", { onclick: () => dialog.close() }, t("Close"));
  const dialog = openDialog(
    t("Keyboard"),
    h("dl.facts", {}, SHORTCUTS.map(line)),
    h("div.buttons", {}, close),
  );
}

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const act = event.target.matches("input, select") ? inField(event) : onPage(event);
  if (!act) return;
  event.preventDefault();
  act();
}

function inField({ key, target }) {
  if (key === "ArrowDown" && target.type === "search") return () => allRows()[0]?.focus();
  if (key === "Escape" && !target.value) return () => target.blur();
}

function onPage({ key, target }) {
  const onRow = target.matches("a.row");
  const view = Object.keys(VIEWS)[key - 1];
  if (view !== undefined) return () => turnTo(view);
  if (key === "j" || (onRow && key === "ArrowDown")) return () => step(1);
  if (key === "k" || (onRow && key === "ArrowUp")) return () => step(-1);
  if (key === "/") return focusSearch;
  if (key === "?") return showShortcuts;
  if (key === "Escape" && route().id) return () => go({ id: "" });
  const button = document.querySelector(`#detail [aria-keyshortcuts="${CSS.escape(key)}"]`);
  return button && (() => button.click());
}

function allRows() {
  return [...document.querySelectorAll("a.row")];
}

function step(by) {
  const [rows, { id }] = [allRows(), route()];
  const focused = rows.indexOf(document.activeElement);
  const next =
    rows[
      Math.max(0, (focused < 0 ? rows.findIndex((row) => row.dataset.id === id) : focused) + by)
    ];
  next?.focus();
  if (next && id) go({ id: next.dataset.id }, { replace: true });
}

function turnTo(view) {
  location.hash = link({ view }, { scope: route().scope });
}

function focusSearch() {
  if (route().view) go({ view: "", page: "", id: "" });
  const box = document.querySelector("input[type=search]");
  box.focus();
  box.select();
}
