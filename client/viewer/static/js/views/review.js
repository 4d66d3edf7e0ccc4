// Suggestions, and memories that have expired or gone unused, to renew or forget.

import { forgetButton, renewButton } from "../actions.js";
import { ask, within } from "../api.js";
import { h, refill, select } from "../dom.js";
import { paged, pager, rows } from "../entries.js";
import { when } from "../format.js";
import { empty, loader } from "../notices.js";
import { filterBy, place } from "../route.js";
import { counted, t } from "../words.js";

const PERIODS = ["7", "30", "90", "180", "365"];

export default { title: "Review", create };

function create() {
  const [filters, results] = [h("div.filters"), h("div.results")];
  const draw = loader(results);
  const periods = PERIODS.map((days) => [days, t("Unused for {0} days", days)]);
  const lead = t(
    "These are suggestions, have expired, or were not asked for in a while. Renew what still holds, and forget what does not.",
  );

  function load({ scope, days = "30", page }) {
    refill(filters, select(t("Period"), periods, days, { onchange: filterBy("days") }));
    const load = (range) => ask("review", { inactive: days, ...within(scope), ...range });
    return draw(place(), () => paged(load, page), inactive);
  }
  return { elements: [h("p.lead", {}, lead), filters, results], load };
}

function inactive({ memories, total, ...pages }) {
  if (!total)
    return empty(
      t("Nothing to review"),
      t("No memory has gone unused for that long. Try a shorter period."),
    );
  const extras = (memory) => ({
    note: [t("last used"), " ", when(memory.last_used)],
    beside: h("div.actions", {}, renewButton(memory), forgetButton([memory])),
  });
  return [
    h("p.tally", {}, counted(total, "{0} memory", "{0} memories")),
    rows(memories, extras),
    pager(pages),
  ];
}
