// What the page shows is in its address, so that reloading and going back both work.

export function route() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The address with some parameters changed. An empty value removes its parameter. */
export function link(changes, base = route()) {
  return `#${new URLSearchParams(Object.entries({ ...base, ...changes }).filter(([, value]) => value))}`;
}

/** The address, less what only opens the pane or lengthens the list. */
export function place() {
  return link({ id: "", more: "" });
}

export function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", link(changes));
  dispatchEvent(new Event("hashchange"));
}

/** A handler for a control that sets one filter. */
export function filterBy(name) {
  return (event) => go({ [name]: event.target.value, page: "", more: "" });
}
