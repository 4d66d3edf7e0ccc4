// One memory or passage: what replaced what, where it was said, and what is known of it.

import { actionsFor } from "./actions.js";
import { ask } from "./api.js";
import { conversation } from "./conversation.js";
import { fill, h, section } from "./dom.js";
import { badges } from "./entries.js";
import { beginning, exactly, fullName, prose, when } from "./format.js";
import { loader } from "./notices.js";
import { go, link } from "./route.js";
import { t } from "./words.js";

const LONG_TEXT = 240;
const ORIGINS = {
  user: "You said it",
  assistant: "The assistant said it",
  llm: "A language model wrote it",
  manual: "Saved or edited directly",
};

const pane = document.getElementById("detail");
const body = h("div");
const draw = loader(body);
fill(
  pane,
  h("button.close", { "aria-label": t("Close"), onclick: () => go({ id: "" }) }, "×"),
  body,
);
pane.ariaLabel = t("Details");

export function showDetail(id) {
  const [previous, hadFocus] = [pane.dataset.id, pane.contains(document.activeElement)];
  pane.dataset.id = id ?? "";
  pane.hidden = !id;
  if (id !== previous) fill(body); // its buttons would act on the one before
  draw(async () => id && describe(await ask("show", { id })));
  const covering = getComputedStyle(pane).position === "fixed";
  if (id && id !== previous && (covering || hadFocus)) pane.focus();
  if (!id && hadFocus)
    [...document.querySelectorAll("a.row")].find((row) => row.dataset.id === previous)?.focus();
}

function describe(entry) {
  return [
    h("div.about", {}, badges(entry), h("span", {}, `#${entry.id}`)),
    h(
      entry.text.length > LONG_TEXT ? "p.statement.long" : "p.statement",
      { dir: "auto" },
      prose(entry.text),
    ),
    h("div.actions", {}, actionsFor(entry)),
    entry.history.some((one) => one.id !== entry.id) && section(t("History"), history(entry)),
    section(t("Where it was said"), conversation(entry)),
    section(t("Details"), facts(entry)),
  ];
}

function history(entry) {
  const step = (one) =>
    h(
      "li",
      { "data-status": one.status },
      h(
        "a",
        { href: link({ id: one.id }), "aria-current": one.id === entry.id && "true" },
        h("p.text", { dir: "auto" }, prose(beginning(one.text, LONG_TEXT))),
        h("div.about", {}, h("span", {}, t(one.status)), when(one.time)),
      ),
    );
  return h("ol.history", {}, entry.history.toReversed().map(step));
}

function facts(entry) {
  const percent = (share) => `${Math.round(100 * share)}%`;
  const tagLink = (tag) => h("a", { href: link({ view: "", q: "", page: "", tag }) }, `#${tag}`);
  const listed = {
    Project: fullName(entry.scope),
    Said: exactly(entry.time),
    ...(entry.kind === "memory" && {
      Origin: t(ORIGINS[entry.origin]),
      Situation: entry.situation,
      Key: entry.key,
      Tags: entry.tags.length && h("span.tags", {}, entry.tags.map(tagLink)),
      Importance: percent(entry.importance),
      Confidence: percent(entry.confidence),
      "Times said": String(entry.times_said),
      "Times asked for": String(entry.access_count),
      "Last used": when(entry.last_used),
      Expires: entry.expires && exactly(entry.expires),
    }),
    Conversation: entry.session && h("code", {}, entry.session),
  };
  const known = Object.entries(listed).filter(([, value]) => value);
  return h(
    "dl.facts",
    {},
    known.map(([name, value]) => [h("dt", {}, t(name)), h("dd", {}, value)]),
  );
}
