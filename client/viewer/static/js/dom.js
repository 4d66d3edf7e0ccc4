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

/** Like `fill`, but the keyboard stays on the element with the same `data-key`, or at its place. */
export function refill(element, ...children) {
  const keyed = () => [...element.querySelectorAll("[data-key]")];
  const [key, place] = [
    document.activeElement.dataset.key,
    keyed().indexOf(document.activeElement),
  ];
  fill(element, children);
  if (place < 0) return;
  const now = keyed();
  (now.find((one) => one.dataset.key === key) ?? now[place] ?? now.at(-1))?.focus({
    preventScroll: true,
  });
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

/** A modal dialog, which leaves the page when it closes. */
export function openDialog(title, ...children) {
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
