// Each entry of the browser's history keeps how far the view was scrolled.

import { place } from "./route.js";

const PAUSE_MILLISECONDS = 100; // browsers limit how often an entry may be written

const main = document.getElementById("view");
let shown; // the place on the page; on Back, the address changes a moment before it
let wanted = null; // where to scroll once the view is drawn
let timer;

/** The view is about to show another place. */
export function arrive() {
  [shown, wanted] = [place(), kept()];
}

export function settle() {
  if (wanted !== null) main.scrollTop = wanted;
  wanted = null;
  keep();
}

function kept() {
  return history.state?.scrollTop ?? 0;
}

// Only when it has to: writing an entry cancels a Back that is under way.
function keep() {
  const { scrollTop } = main;
  if (wanted === null && shown === place() && scrollTop !== kept())
    history.replaceState({ scrollTop }, "");
}

main.addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(keep, PAUSE_MILLISECONDS);
});
for (const leaving of ["click", "change", "beforeunload"])
  addEventListener(leaving, keep, { capture: true });
