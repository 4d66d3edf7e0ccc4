// Each entry of the browser's history keeps how far the view was scrolled.

const PAUSE_MILLISECONDS = 100; // browsers limit how often an entry may be written

const main = document.getElementById("view");
let wanted = null; // where to scroll once the view is drawn
let timer;

/** The view is about to show another place. */
export function arrive() {
  wanted = history.state?.scrollTop ?? 0;
}

export function settle() {
  if (wanted !== null) main.scrollTop = wanted;
  wanted = null;
  keep();
}

export function keep() {
  clearTimeout(timer);
  const { scrollTop } = main;
  if (wanted === null && scrollTop !== history.state?.scrollTop)
    history.replaceState({ scrollTop }, "");
}

main.addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(keep, PAUSE_MILLISECONDS);
});
addEventListener("popstate", () => clearTimeout(timer));
for (const leaving of ["click", "change", "beforeunload"])
  addEventListener(leaving, keep, { capture: true });
