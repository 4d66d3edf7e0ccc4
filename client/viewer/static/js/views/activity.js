// What was injected, recalled and captured.

import { ask } from "../api.js";
import { chart } from "../chart.js";
import { h, refill, select } from "../dom.js";
import { moreButton, rows, shownCount } from "../entries.js";
import { injected } from "../injections.js";
import { empty, loader } from "../notices.js";
import { filterBy, go, place } from "../route.js";
import { counted, t } from "../words.js";

const FIRST_SHOWN = 20;
const MOST_SHOWN = 500;
const SPANS = [
  ["", "All time"],
  ["365", "The last year"],
  ["90", "The last 90 days"],
  ["30", "The last 30 days"],
];
const LISTS = {
  injections: { title: "Injected", draw: injected },
  most_recalled: { title: "Recalled most", draw: mostRecalled },
  never_recalled: { title: "Never recalled", draw: neverRecalled },
  days: { title: "Captured", draw: capture, isWhole: true },
};

export default { title: "Activity", create };

function create() {
  const [tabs, results] = [h("div.switch"), h("div.results")];
  const draw = loader(results);

  function load({ scope, span = "", list: wanted }) {
    const name = Object.hasOwn(LISTS, wanted) ? wanted : "injections";
    const limit = shownCount(FIRST_SHOWN, MOST_SHOWN);
    const hasMore = (found) => !LISTS[name].isWhole && found.length === limit && limit < MOST_SHOWN;
    refill(
      tabs,
      Object.keys(LISTS).map((list) => tab(list, list === name)),
    );
    return draw(
      place(),
      async () => (await ask("activity", { scope, parts: [name], limit }))[name],
      (found) => [LISTS[name].draw(found, span), hasMore(found) && moreButton(limit * 5)],
    );
  }
  return { elements: [tabs, results], load };
}

function tab(list, isOpen) {
  const onclick = () => go({ list, more: "" });
  const attributes = { "data-key": list, "aria-pressed": String(isOpen), onclick };
  return h("button", attributes, t(LISTS[list].title));
}

function capture(days, span) {
  if (!days.length)
    return empty(
      t("Nothing captured yet"),
      t("`claude-mem init` reads the history that is on disk."),
    );
  const spans = SPANS.map(([value, label]) => [value, t(label)]);
  return h(
    "section.capture",
    {},
    h(
      "div.heading",
      {},
      h("h2", {}, t("Capture over time")),
      select(t("Period"), spans, span, { onchange: filterBy("span") }),
    ),
    chart(days, SPANS.some(([value]) => value === span) && Number(span)),
  );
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
