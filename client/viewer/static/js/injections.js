// What the assistants were given, day by day: under which prompt, in which words, and why.

import { dismissal } from "./actions.js";
import { h } from "./dom.js";
import { rows, scopeLabel } from "./entries.js";
import { byDay, timeOfDay } from "./format.js";
import { handoff } from "./handoff.js";
import { empty } from "./notices.js";
import { prose } from "./prose.js";
import { whyGiven } from "./reasons.js";
import { link } from "./route.js";
import { t } from "./words.js";

const OCCASIONS = {
  brief: "as the brief, at the start or after a compaction",
  prompt: "for this prompt",
  failure: "after a command failed",
};

export function injected(injections) {
  if (!injections.length) {
    return empty(
      t("Nothing injected yet"),
      t("`claude-mem connect` lets your assistant recall. What it is given shows here."),
    );
  }
  return [
    h("p.hint", {}, t("What your assistant was given from memory, under the prompt of that time.")),
    byDay(
      injections,
      ({ time }) => time,
      (held) => held.map(injection),
    ),
  ];
}

function injection({ session, prompt, scope, time, occasion, items }) {
  const given = items.map(leadingOn);
  const extras = (item) => ({
    selectable: false,
    text: item.given && inFull(item),
    below: whyGiven(item),
    beside: item.kind === "memory" && dismissal(item),
  });
  return h(
    "article.injection",
    {},
    h("h3", { dir: "auto", title: prompt }, prose(prompt || t("A prompt that is not stored"))),
    h(
      "div.about",
      {},
      timeOfDay(time),
      h("span", {}, t(OCCASIONS[occasion] ?? occasion)),
      scope && scopeLabel(scope),
      prompt && h("a", { href: link({ id: `session:${session}` }) }, t("The conversation")),
    ),
    given.length
      ? rows(given, extras)
      : h("p.hint", {}, t("A .claude-memignore file hides what was given.")),
  );
}

/** A handoff opens its conversation. */
function leadingOn(item) {
  return item.type === "handoff" ? { ...item, id: `session:${item.session}` } : item;
}

function inFull({ type, given }) {
  return type === "handoff" ? handoff(given) : h("p.text.whole", { dir: "auto" }, prose(given));
}
