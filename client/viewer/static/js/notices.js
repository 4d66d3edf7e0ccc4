// What the page says when there is nothing to show, or something has happened.

import { ask, isOutage } from "./api.js";
import { fill, h, refill } from "./dom.js";
import { prose } from "./format.js";
import { t } from "./words.js";

const TOAST_MILLISECONDS = 5000;
const toastBox = document.getElementById("toast");
const outageBox = document.getElementById("outage");
let toastTimer;

export function empty(title, advice, ...actions) {
  return h("div.empty", {}, h("h3", {}, title), h("p", {}, prose(advice)), actions);
}

export function toast(text) {
  fill(toastBox, h("p", {}, prose(text)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toastBox), TOAST_MILLISECONDS);
}

/** A function that draws into `element` what it is given to load. Only the latest load counts. */
export function loader(element) {
  let latest;
  return async (load) => {
    const mine = (latest = Symbol());
    element.ariaBusy = "true";
    const content = await load().catch((error) =>
      isOutage(error) ? [...element.childNodes] : empty(t("This cannot be shown"), error.message),
    );
    if (mine !== latest) return;
    refill(element, content);
    element.ariaBusy = "false";
  };
}

export function showOutage(error, onStarted) {
  if (!outageBox.hidden && outageBox.dataset.code === error.code) return;
  const start = async ({ target }) => {
    fill(target, t("Starting…")).disabled = true;
    await ask("start").then(onStarted, (failure) => toast(failure.message));
    fill(target, t("Start it again")).disabled = false;
  };
  const viewerGone = ["no_viewer", "forbidden"].includes(error.code);
  const text = viewerGone
    ? t("The viewer has stopped. Run `claude-mem ui` and open the address that it prints.")
    : t("The daemon has gone away. Nothing is captured or recalled until it runs again.");
  fill(
    outageBox,
    h("p", {}, prose(text)),
    !viewerGone && h("button", { onclick: start }, t("Start it again")),
  );
  outageBox.dataset.code = error.code;
  outageBox.hidden = false;
}

/** Returns whether there was one. */
export function endOutage() {
  const shown = !outageBox.hidden;
  outageBox.hidden = true;
  return shown;
}
