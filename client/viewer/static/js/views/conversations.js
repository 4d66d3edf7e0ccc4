// The conversations, day by day.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { moreButton, opener, PAGE, scopeLabel, shownCount } from "../entries.js";
import { byDay, timeOfDay } from "../format.js";
import { empty, loader } from "../notices.js";
import { prose } from "../prose.js";
import { filterBy, link, place } from "../route.js";
import { counted, t } from "../words.js";

const MOST_SHOWN = 1000;
const SHOWN = { files: 4, commits: 3 };
const FILTERS = {
  file: ["Changed file or folder", "text"],
  branch: ["Branch", "text"],
  since: ["From", "date"],
  until: ["Until", "date"],
};

export default { title: "Conversations", create };

function create() {
  const results = h("div.results");
  const draw = loader(results);
  const field = ([name, [label, type]]) =>
    h(
      "label",
      {},
      h("span", {}, t(label)),
      h("input", {
        name,
        type,
        spellcheck: "false",
        autocomplete: "off",
        onchange: filterBy(name),
      }),
    );
  const filters = h("div.fields.narrowing", {}, Object.entries(FILTERS).map(field));

  function load(here, again) {
    const only = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, here[name]]));
    for (const input of again ? [] : filters.querySelectorAll("input")) {
      const value = only[input.name] ?? "";
      if (input.value !== value) input.value = value;
    }
    const limit = shownCount(PAGE, MOST_SHOWN);
    const request = { ...only, scope: here.scope, all: !here.scope, limit };
    const isNarrowed = Object.values(only).some(Boolean);
    return draw(
      place(),
      () => ask("sessions", request),
      (found) => (found.total ? timeline(found, limit) : nothing(isNarrowed, here.scope)),
    );
  }
  return { elements: [filters, results], load };
}

function nothing(isNarrowed, scope) {
  if (!isNarrowed)
    return empty(
      t("No conversations here"),
      t("`claude-mem init` reads the history that is on disk."),
    );
  return empty(
    t("Nothing passes these filters"),
    t("Try without them, or in another project."),
    h("a", { href: link({ view: "conversations", scope }, {}) }, t("Clear the filters")),
  );
}

function timeline({ sessions, total }, limit) {
  return [
    h("p.tally", {}, counted(total, "{0} conversation", "{0} conversations")),
    byDay(
      sessions,
      ({ end }) => end,
      (held) => h("ul.rows", {}, held.map(row)),
    ),
    total > limit && limit < MOST_SHOWN && moreButton(limit * 2),
  ];
}

function row({ id, title, assistant, scope, branch, end, files, commits }) {
  const rest = (all, shown) =>
    all.length > shown && h("span", {}, t("and {0} more", all.length - shown));
  const commit = ({ hash, message }) =>
    h("span.commit", {}, h("code", {}, hash.slice(0, 7)), " ", message.split("\n")[0]);
  const file = (path) => h("span.file", { title: path }, path.split("/").slice(-2).join("/"));
  const line = (all, shown, draw) =>
    all.length && h("div.about", {}, all.slice(0, shown).map(draw), rest(all, shown));
  return h(
    "li",
    {},
    opener(
      `session:${id}`,
      { "data-status": "active" },
      h("p.text", { dir: "auto" }, prose(title || t("Untitled"))),
      h(
        "div.about",
        {},
        timeOfDay(end),
        h("b", {}, assistant),
        scopeLabel(scope),
        branch && h("span.badge", {}, branch),
      ),
      line(files, SHOWN.files, file),
      line(commits, SHOWN.commits, commit),
    ),
  );
}
