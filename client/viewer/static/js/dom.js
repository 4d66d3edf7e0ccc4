// Making elements. A string always becomes a text node, so stored text never becomes markup.

/** h("a.row", { href, onclick }, "text", child). Attributes and children that are absent are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Like `fill`, but the keyboard stays on the same `data-key`, and the eye on the same `data-id`. */
export function refill(element, ...children) {
  const restorers = [focusIn(element), scrollAround(element)];
  fill(element, children);
  for (const restore of restorers) restore?.();
}

function focusIn(element) {
  const keyed = () => [...element.querySelectorAll("[data-key]")];
  const { key } = document.activeElement.dataset;
  const place = keyed().indexOf(document.activeElement);
  if (place < 0) return null;
  return () => {
    const now = keyed();
    const sameKey = [now[place], ...now].find((one) => one?.dataset.key === key);
    (sameKey ?? now[place] ?? now.at(-1))?.focus({ preventScroll: true });
  };
}

function scrollAround(element) {
  const scroller = element.closest("#view, #detail");
  const top = (one) => one.getBoundingClientRect().top;
  const anchors = () => [...element.querySelectorAll("[data-id]")];
  const anchor = scroller?.scrollTop && anchors().find((one) => top(one) >= top(scroller));
  if (!anchor) return null;
  const was = top(anchor);
  return () => {
    const twins = anchors().filter((one) => one.dataset.id === anchor.dataset.id);
    if (twins.length === 1) scroller.scrollTop += top(twins[0]) - was;
  };
}

/** A click handler that acts once, however often it is clicked meanwhile or doubly. */
export function once(act) {
  let acting = false;
  return async (event) => {
    // The second click of a pair may land on a button that took the place of the first.
    if (acting || event.detail > 1) return;
    acting = true;
    try {
      await act(event);
    } finally {
      acting = false;
    }
  };
}

/** `choices` are [value, label] pairs. */
export function select(label, choices, value, attributes = {}) {
  const options = choices.map(([one, text]) =>
    h("option", { value: one, selected: one === value }, text),
  );
  return h("select", { "aria-label": label, "data-key": label, ...attributes }, options);
}

export function section(title, ...children) {
  return h("section", {}, h("h2", {}, title), children);
}

export function meter(share) {
  return h("span.meter", {}, h("span", { style: { width: `${100 * share}%` } }));
}

/** A table of names and values, less those that have no value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return h(
    "dl.facts",
    {},
    known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** A modal dialog, which leaves the page when it closes. */
export function openDialog(title, ...children) {
  document.querySelector("dialog")?.close();
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
