// What the page says when there is nothing to show, or something has happened.

import { announceChange, ask, isOutage } from "./api.js";
import { fill, h, once, refill } from "./dom.js";
import { prose } from "./prose.js";
import { t } from "./words.js";

const TOAST_MILLISECONDS = 5000;
const UNDO_MILLISECONDS = 20_000;
// The rows of the place before stay this long, so that the list does not flicker while one types.
const LINGER_MILLISECONDS = 400;
const STOPPED = "The daemon has gone away. Nothing is captured or recalled until it runs again.";
const NO_VIEWER =
  "The viewer has stopped. Run `claude-mem ui` and open the address that it prints.";
const OUTAGES = {
  not_running: STOPPED,
  no_answer:
    "The daemon is not answering, so this page may be out of date. `claude-mem daemon stop` ends it.",
  no_viewer: NO_VIEWER,
  forbidden: NO_VIEWER,
};

const toastBox = document.getElementById("toast");
const outageBox = document.getElementById("outage");
let toastTimer;

export function empty(title, advice, ...actions) {
  return h("div.empty", {}, h("h3", {}, title), h("p", {}, prose(advice)), actions);
}

export function toast(text, undo) {
  fill(toastBox, h("p", {}, prose(text), undo));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toastBox), undo ? UNDO_MILLISECONDS : TOAST_MILLISECONDS);
}

/**
 * A function that loads something and draws it into `element`. Only the latest load counts.
 * While the place stays the same, what is shown stays until there is something new.
 */
export function loader(element) {
  let latest, timer;
  let shown = {};
  const show = (content, place, data) => {
    shown = { place, data };
    refill(element, content);
  };
  return async (place, load, draw) => {
    const mine = (latest = Symbol());
    if (place !== shown.place && !timer) {
      element.ariaBusy = "true";
      timer = setTimeout(() => show(h("p.waiting", {}, t("Loading…"))), LINGER_MILLISECONDS);
    }
    const { found, error } = await load().then(
      (found) => ({ found }),
      (error) => ({ error }),
    );
    if (mine !== latest) return;
    timer = clearTimeout(timer);
    element.ariaBusy = "false";
    if (!error) {
      const data = JSON.stringify(found);
      if (place !== shown.place || data !== shown.data) show(draw(found), place, data);
    } else if (!isOutage(error)) show(empty(t("This cannot be shown"), error.message));
    else if (place !== shown.place) show(h("p.waiting", {}, t("Not connected")));
  };
}

/** Says in a dialog what went wrong. The banner is out of reach behind it. */
export function explain(problem, error) {
  if (error.code !== "not_running") return fill(problem, prose(error.message));
  fill(
    problem,
    t(STOPPED),
    " ",
    startButton(() => fill(problem)),
  );
}

function startButton(onStarted) {
  const start = async ({ target }) => {
    fill(target, t("Starting…"));
    await ask("start")
      .then(onStarted)
      .then(announceChange, (failure) => toast(failure.message));
    fill(target, t("Start it again"));
  };
  return h("button", { type: "button", onclick: once(start) }, t("Start it again"));
}

export function showOutage(code) {
  if (!outageBox.hidden && outageBox.dataset.code === code) return;
  const start = code === "not_running" && startButton(endOutage);
  fill(outageBox, h("p", {}, prose(t(OUTAGES[code]))), start);
  outageBox.dataset.code = code;
  outageBox.hidden = false;
}

/** Returns whether there was one. */
export function endOutage() {
  const shown = !outageBox.hidden;
  outageBox.hidden = true;
  return shown;
}
