// Memories and passages as rows of a list.

import { h } from "./dom.js";
import { beginning, fullName, prose, shortName, when } from "./format.js";
import { go, link, route } from "./route.js";
import { t } from "./words.js";

export const PAGE = 50;
const SHOWN_CHARACTERS = 500;
const SHOWN_TAGS = 3;

export function badges(entry) {
  return [
    h("span.type", { "data-type": entry.type }, t(entry.type)),
    entry.pinned && h("span.badge.pinned", {}, t("pinned")),
    entry.status !== "active" && h("span.badge", {}, t(entry.status)),
  ];
}

/** `note` joins the line under the text, `below` goes under that, and `beside` outside the link. */
export function row(entry, { note, below, beside } = {}) {
  const { id, scope } = route();
  const about = [
    badges(entry),
    entry.scope !== scope &&
      h("span.scope", { title: fullName(entry.scope) }, shortName(entry.scope)),
    note ? h("span", {}, note) : when(entry.time),
    entry.key && h("code", {}, entry.key),
    entry.tags?.slice(0, SHOWN_TAGS).map((tag) => h("span.tag", {}, `#${tag}`)),
  ];
  const attributes = {
    href: link({ id: entry.id }),
    "data-id": entry.id,
    "data-key": entry.id,
    "data-status": entry.status,
    "aria-current": entry.id === id && "true",
  };
  const text = h("p.text", { dir: "auto" }, prose(beginning(entry.text, SHOWN_CHARACTERS)));
  return h("li", {}, h("a.row", attributes, text, h("div.about", {}, about), below), beside);
}

export function rows(entries, extras = () => ({})) {
  return h(
    "ul.rows",
    {},
    entries.map((entry) => row(entry, extras(entry))),
  );
}

export function markOpenRow(id) {
  for (const one of document.querySelectorAll("a.row"))
    one.ariaCurrent = one.dataset.id === id ? "true" : null;
}

/** One page of a list, and the way to the others. `load` takes the request's limit and offset. */
export async function paged(load, wanted) {
  const page = Math.max(1, Number.parseInt(wanted) || 1);
  const { memories, total } = await load({ limit: PAGE, offset: (page - 1) * PAGE });
  const last = Math.max(1, Math.ceil(total / PAGE));
  if (page > last) return paged(load, last);
  const turn = (label, to) =>
    h(
      "button",
      { "data-key": label, disabled: to === page, onclick: () => go({ page: to }) },
      label,
    );
  const pager =
    last > 1 &&
    h(
      "nav.pager",
      { "aria-label": t("Pages") },
      turn(t("Newest"), 1),
      turn(t("Newer"), Math.max(1, page - 1)),
      h("span", {}, t("{0} of {1}", page, last)),
      turn(t("Older"), Math.min(last, page + 1)),
      turn(t("Oldest"), last),
    );
  return { memories, total, pager };
}
