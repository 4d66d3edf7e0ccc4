// Memories and passages as rows of a list.

import { h } from "./dom.js";
import { beginning, fullName, shortName, when } from "./format.js";
import { prose } from "./prose.js";
import { go, link, route } from "./route.js";
import { checkbox } from "./selection.js";
import { t } from "./words.js";

export const PAGE = 50;
const SHOWN_CHARACTERS = 500;
const SHOWN_TAGS = 3;

export function badges(entry) {
  return [
    h("span.type", { "data-type": entry.type }, t(entry.type)),
    entry.pinned && h("span.badge.pinned", {}, t("pinned")),
    entry.suggested &&
      h("span.badge.suggested", { title: t("It may not be worth keeping") }, t("suggestion")),
    entry.weak && h("span.badge", {}, t("weak match")),
    entry.status !== "active" && h("span.badge", {}, t(entry.status)),
  ];
}

/** The project's name, unless the page is of that project. */
export function scopeLabel(scope) {
  return scope !== route().scope && h("span.scope", { title: fullName(scope) }, shortName(scope));
}

/** The link that opens something in the pane. */
export function opener(id, attributes, ...children) {
  const current = id === route().id && "true";
  const own = { href: link({ id }), "data-id": id, "data-key": id, "aria-current": current };
  return h("a.row", { ...own, ...attributes }, children);
}

/**
 * `text` stands in for the entry's own, `note` joins the line under it, `below` goes under that,
 * and `beside` outside the link.
 */
function row(entry, { text, note, below, beside, selectable = true }) {
  const about = [
    badges(entry),
    scopeLabel(entry.scope),
    note ? h("span", {}, note) : when(entry.time),
    entry.key && h("code", {}, entry.key),
    entry.tags?.slice(0, SHOWN_TAGS).map((tag) => h("span.tag", {}, `#${tag}`)),
  ];
  text ||= h("p.text", { dir: "auto" }, prose(beginning(entry.text, SHOWN_CHARACTERS)));
  return h(
    "li",
    {},
    selectable && checkbox(entry),
    opener(entry.id, { "data-status": entry.status }, text, h("div.about", {}, about), below),
    beside,
  );
}

export function rows(entries, extras = () => ({})) {
  return h(
    "ul.rows",
    {},
    entries.map((entry) => row(entry, extras(entry))),
  );
}

export function allRows() {
  return [...document.querySelectorAll("a.row")];
}

export function markOpenRow(id) {
  for (const one of allRows()) one.ariaCurrent = one.dataset.id === id ? "true" : null;
}

/** One page of a list. `load` takes the request's limit and offset. */
export async function paged(load, wanted) {
  const page = Math.max(1, Number.parseInt(wanted) || 1);
  const found = await load({ limit: PAGE, offset: (page - 1) * PAGE });
  const last = Math.max(1, Math.ceil(found.total / PAGE));
  return page > last ? paged(load, last) : { ...found, page, last };
}

export function pager({ page, last }) {
  const turn = (label, to) =>
    h(
      "button",
      { "data-key": label, disabled: to === page, onclick: () => go({ page: to }) },
      label,
    );
  return (
    last > 1 &&
    h(
      "nav.pager",
      { "aria-label": t("Pages") },
      turn(t("First"), 1),
      turn(t("Previous"), Math.max(1, page - 1)),
      h("span", {}, t("{0} of {1}", page, last)),
      turn(t("Next"), Math.min(last, page + 1)),
      turn(t("Last"), last),
    )
  );
}

/** How many to load of a list that grows at its end. */
export function shownCount(first, most) {
  return Math.min(most, Math.max(first, Number.parseInt(route().more) || 0));
}

export function moreButton(count) {
  const onclick = () => go({ more: count }, { replace: true });
  return h("div.pager", {}, h("button", { "data-key": "more", onclick }, t("Show more")));
}
