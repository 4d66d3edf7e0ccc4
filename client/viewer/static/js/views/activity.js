// What was captured, injected and recalled.

import { dismissal } from "../actions.js";
import { ask } from "../api.js";
import { chart } from "../chart.js";
import { h, select } from "../dom.js";
import { moreButton, rows, scopeLabel, shownCount } from "../entries.js";
import { exactly } from "../format.js";
import { empty, loader } from "../notices.js";
import { whyGiven, whyUnscored } from "../reasons.js";
import { filterBy, go, link, place } from "../route.js";
import { counted, t } from "../words.js";

const FIRST_SHOWN = 20;
const MOST_SHOWN = 500;
const SPANS = [
  ["", "All time"],
  ["365", "The last year"],
  ["90", "The last 90 days"],
  ["30", "The last 30 days"],
];
const OCCASIONS = {
  brief: "as the brief",
  prompt: "for this prompt",
  failure: "after a command failed",
};
const LISTS = {
  injections: { title: "Injected", draw: injected },
  most_recalled: { title: "Recalled most", draw: mostRecalled },
  never_recalled: { title: "Never recalled", draw: neverRecalled },
};

export default { title: "Activity", create };

function create() {
  const [figure, list] = [h("section.capture"), h("section")];
  const [drawFigure, drawList] = [loader(figure), loader(list)];

  function load({ scope, span = "", list: wanted }) {
    const name = Object.hasOwn(LISTS, wanted) ? wanted : "injections";
    const limit = shownCount(FIRST_SHOWN, MOST_SHOWN);
    const part = (one) => async () => (await ask("activity", { scope, parts: [one], limit }))[one];
    return Promise.all([
      drawFigure(`${span} ${scope}`, part("days"), (days) => capture(days, span)),
      drawList(place(), part(name), (found) => listing(found, name, limit)),
    ]);
  }
  return { elements: [figure, list], load };
}

function capture(days, span) {
  if (!days.length)
    return empty(
      t("Nothing captured yet"),
      t("`claude-mem init` reads the history that is on disk."),
    );
  const spans = SPANS.map(([value, label]) => [value, t(label)]);
  return [
    h(
      "div.heading",
      {},
      h("h2", {}, t("Capture over time")),
      select(t("Period"), spans, span, { onchange: filterBy("span") }),
    ),
    chart(days, SPANS.some(([value]) => value === span) && Number(span)),
  ];
}

function listing(found, name, limit) {
  const tab = ([list, { title }]) =>
    h(
      "button",
      {
        "data-key": list,
        "aria-pressed": String(list === name),
        onclick: () => go({ list, more: "" }),
      },
      t(title),
    );
  return [
    h("div.switch", {}, Object.entries(LISTS).map(tab)),
    LISTS[name].draw(found),
    found.length === limit && limit < MOST_SHOWN && moreButton(limit * 5),
  ];
}

function injected(injections) {
  if (!injections.length) {
    return empty(
      t("Nothing injected yet"),
      t("`claude-mem connect` lets your assistant recall. What it is given shows here."),
    );
  }
  return injections.map(({ session, prompt, scope, time, occasion, items }) =>
    h(
      "article.injection",
      {},
      h("h3", { dir: "auto", title: prompt }, prompt || t("A prompt that is not stored")),
      h(
        "div.about",
        {},
        h("time", { datetime: time }, exactly(time)),
        h("span", {}, t(OCCASIONS[occasion] ?? occasion)),
        scope && scopeLabel(scope),
        prompt && h("a", { href: link({ id: `session:${session}` }) }, t("The conversation")),
      ),
      rows(items.map(asGiven), (item) => ({
        selectable: false,
        whole: Boolean(item.given),
        below: item.reasons ? whyGiven(item.reasons) : whyUnscored(item, occasion),
        beside: item.kind === "memory" && dismissal(item),
      })),
    ),
  );
}

function asGiven(item) {
  return { ...item, text: item.given ?? item.text };
}

function mostRecalled(memories) {
  if (!memories.length)
    return empty(
      t("Nothing recalled yet"),
      t("A memory counts as recalled when it is injected or asked for."),
    );
  return rows(memories, ({ recalls }) => ({
    beside: h("span.times", {}, counted(recalls, "{0} time", "{0} times")),
  }));
}

function neverRecalled(memories) {
  return memories.length
    ? rows(memories)
    : empty(t("Nothing here"), t("No active memory is waiting for its first recall."));
}
