// The standing rules and the cures, with how well each has stuck.

import { ask, within } from "../api.js";
import { h, section } from "../dom.js";
import { rows } from "../entries.js";
import { loader } from "../notices.js";
import { prose } from "../prose.js";
import { place } from "../route.js";
import { t } from "../words.js";

const KINDS = {
  rules: {
    title: "Rules",
    lead: "How you told the assistant to work. One is needed again when you repeat it after it was given.",
    none: "No rules yet. Say one to your assistant, or add one with `claude-mem remember`.",
    first: "said",
  },
  cures: {
    title: "Cures",
    lead: "What worked after a command failed. One is needed again when the failure comes back after it was given.",
    none: "No cures yet. They are found in the commands that your assistant runs.",
    first: "seen",
  },
};

export default { title: "Rules and cures", create };

function create() {
  const results = h("div.results");
  const draw = loader(results);
  const show = (found) => Object.entries(KINDS).map(([name, kind]) => listed(kind, found[name]));
  return {
    elements: [results],
    load: ({ scope }) => draw(place(), () => ask("lessons", within(scope)), show),
  };
}

function listed({ title, lead, none, first }, { memories, total }) {
  const figure = (name, count) => h("div", {}, h("dt", {}, t(name)), h("dd", {}, t("{0}", count)));
  const extras = ({ times_said, given, needed_again, activities }) => ({
    note: activities.length && t("for: {0}", activities.map((one) => t(one)).join(", ")),
    beside: h(
      "dl.record",
      {},
      figure(first, times_said),
      figure("given", given),
      figure("needed again", needed_again),
    ),
  });
  return section(
    t(title),
    h("p.hint", {}, prose(t(total ? lead : none))),
    total && rows(memories, extras),
    total > memories.length && h("p.tally", {}, t("and {0} more", total - memories.length)),
  );
}
