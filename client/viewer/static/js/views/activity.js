// What was captured, injected and recalled.

import { ask } from "../api.js";
import { chart } from "../chart.js";
import { h, select } from "../dom.js";
import { rows } from "../entries.js";
import { exactly, shortName } from "../format.js";
import { empty, loader } from "../notices.js";
import { filterBy, go } from "../route.js";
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
};

export default { title: "Activity", create };

function create() {
  const [figure, list] = [h("section.capture"), h("section")];
  const [drawFigure, drawList] = [loader(figure), loader(list)];
  let charted;

  function load({ scope, span = "", list: name }, again) {
    const showList = (limit) =>
      drawList(() =>
        listing(scope, Object.hasOwn(LISTS, name) ? name : "injections", limit, showList),
      );
    if (again || charted !== `${span} ${scope}`) drawFigure(() => capture(scope, span));
    charted = `${span} ${scope}`;
    showList(FIRST_SHOWN);
  }
  return { elements: [figure, list], load };
}

async function capture(scope, span) {
  const { days } = await ask("activity", { scope, parts: ["days"] });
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

async function listing(scope, name, limit, showList) {
  const { [name]: found } = await ask("activity", { scope, parts: [name], limit });
  const tab = ([one, { title }]) =>
    h(
      "button",
      { "data-key": one, "aria-pressed": String(one === name), onclick: () => go({ list: one }) },
      t(title),
    );
  const more = h(
    "button",
    { "data-key": "more", onclick: () => showList(limit * 5) },
    t("Show more"),
  );
  return [
    h("div.switch", {}, Object.entries(LISTS).map(tab)),
    LISTS[name].draw(found),
    found.length === limit && limit < MOST_SHOWN && h("div.pager", {}, more),
  ];
}

function injected(injections) {
  if (!injections.length) {
    return empty(
      t("Nothing injected yet"),
      t("`claude-mem connect` lets your assistant recall. What it is given shows here."),
    );
  }
  return injections.map(({ session, opening, scope, time, occasion, items }) =>
    h(
      "article.injection",
      {},
      h("h3", { dir: "auto" }, opening || t("A conversation that is not stored")),
      h(
        "div.about",
        {},
        h("time", { datetime: time }, exactly(time)),
        h("span", {}, t(occasion === "brief" ? "as the brief" : "for a prompt")),
        scope && h("span.scope", {}, shortName(scope)),
        h("span.session", { title: session }, session),
      ),
      rows(items),
    ),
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
