// Browsing and searching.

import { ask, within } from "../api.js";
import { h, refill, select } from "../dom.js";
import { paged, pager, rows } from "../entries.js";
import { TYPES } from "../format.js";
import { empty, loader } from "../notices.js";
import { prose } from "../prose.js";
import { reasons } from "../reasons.js";
import { filterBy, go, link, place, route } from "../route.js";
import { counted, t } from "../words.js";

const STATUSES = ["superseded", "expired", "archived"];
// Why a memory is not listed, and the status that lists it.
const HIDDEN = {
  suggested: ["{0} suggested", "suggested"],
  superseded: ["{0} superseded", "superseded"],
  expired: ["{0} expired", "expired"],
  archived: ["{0} archived", "archived"],
  ignored: ["{0} hidden by .claude-memignore"],
};
const HITS = 30;
const TYPING_MILLISECONDS = 200;

export default { title: "Memories", create };

function create() {
  const [box, filters, results] = [searchBox(), h("div.filters"), h("div.results")];
  const draw = loader(results);
  let known = { scope: null, tags: [] };
  let controlled; // what the filters were last drawn for: drawing them again closes an open one

  function showFilters() {
    const wanted = JSON.stringify([place(), known.tags]);
    if (wanted !== controlled) refill(filters, controls(route(), known.tags));
    controlled = wanted;
  }

  async function loadTags(scope) {
    const mine = (known = { scope, tags: known.tags });
    // Whatever makes this fail has been reported with the list.
    const asked = ask("activity", { ...within(scope), parts: ["tags"] });
    mine.tags = await asked.then(
      ({ tags }) => tags.map(({ name }) => name),
      () => [],
    );
    showFilters();
  }

  async function load(here, again) {
    if (box.value.trim() !== (here.q ?? "") && !again) box.value = here.q ?? "";
    showFilters();
    const [find, show] = here.q ? [search, showHits] : [browse, showList];
    await draw(
      place(),
      () => find(here),
      (found) => show(found, here),
    );
    if (known.scope !== here.scope || again) loadTags(here.scope);
  }
  return {
    elements: [h("search", {}, box, h("kbd", { "aria-hidden": "true" }, "/")), filters, results],
    load,
  };
}

function searchBox() {
  let timer;
  const look = (rerank) => {
    clearTimeout(timer);
    const q = box.value.trim();
    if (box.isConnected)
      go({ q, page: "", rerank: q && rerank ? "1" : "" }, { replace: Boolean(route().q) });
  };
  // While an input method is composing, the box holds pinyin and Enter chooses a character.
  const typed = ({ isComposing }) => {
    clearTimeout(timer);
    if (!isComposing) timer = setTimeout(look, TYPING_MILLISECONDS);
  };
  const box = h("input", {
    type: "search",
    placeholder: t("Search memories and conversations"),
    "aria-label": t("Search"),
    spellcheck: "false",
    oninput: typed,
    oncompositionend: typed,
    onkeydown: ({ key, isComposing }) => key === "Enter" && !isComposing && look(true),
  });
  return box;
}

function controls({ type = "", tag = "", status = "" }, tags) {
  const capitalized = (word) => t(word).replace(/^./, (letter) => letter.toUpperCase());
  const named = (value) => [value, capitalized(value)];
  const names = new Set([...tags, tag].filter(Boolean));
  const filter = (label, name, value, choices) =>
    select(t(label), choices, value, { onchange: filterBy(name) });
  return [
    filter("Type", "type", type, [["", t("Any type")], ...TYPES.map(named)]),
    filter("Tag", "tag", tag, [
      ["", t("Any tag")],
      ...[...names].map((name) => [name, `#${name}`]),
    ]),
    filter("Status", "status", status, [
      ["", capitalized("active")],
      ["suggested", t("With suggestions")],
      ...STATUSES.map(named),
      ["any", t("Any status")],
    ]),
  ];
}

function filtered({ scope, type, tag, status = "active" }) {
  const stored = status === "suggested" ? "active" : status;
  return { ...within(scope), type, tags: tag && [tag], status: stored };
}

function browse(here) {
  const only = { ...filtered(here), suggestions: here.status === "suggested" };
  return paged((range) => ask("list", { ...only, ...range }), here.page);
}

function showList({ memories, total, hidden, ignored, ...pages }, here) {
  const notice = ignored && h("p.notice", {}, t("A .claude-memignore file hides this project."));
  const others = notListed(hidden, here.status);
  if (total || ignored || others) {
    const tally = h(
      "p.tally",
      {},
      h("span", {}, counted(total, "{0} memory", "{0} memories")),
      others,
    );
    return [notice, tally, total && rows(memories), pager(pages)];
  }
  if (here.type || here.tag || here.status) {
    return empty(
      t("Nothing passes these filters"),
      t("Try without them, or in another project."),
      widen(here),
    );
  }
  return empty(
    t("No memories yet"),
    t(
      "They appear as you work with your assistant. `claude-mem init` reads your history, and `claude-mem remember` adds one now.",
    ),
  );
}

function notListed(hidden, status) {
  const states = Object.keys(HIDDEN).filter((one) => hidden[one] && (!status || one === "ignored"));
  const count = (state) => {
    const [words, status] = HIDDEN[state];
    const attributes = { href: status && link({ status, page: "", id: "" }) };
    return h(status ? "a" : "span", attributes, t(words, hidden[state]));
  };
  return states.length && h("span.others", {}, t("Not listed:"), states.map(count));
}

function search(here) {
  return ask("search", { query: here.q, ...filtered(here), k: HITS, fast: !here.rerank });
}

function showHits({ hits, note }, here) {
  if (!hits.length)
    return empty(
      t("Nothing found"),
      t("Try other words, fewer filters or another project."),
      widen(here),
    );
  const rerankLink =
    !here.rerank &&
    h("a", { href: link({ rerank: "1", id: "" }) }, t("Press Enter for a closer ranking"));
  return [
    h("p.tally", {}, counted(hits.length, "{0} hit", "{0} best hits"), rerankLink),
    note && h("p.hint", {}, prose(note)),
    rows(hits, (hit) => ({ below: reasons(hit, hits[0].score) })),
  ];
}

function widen({ q, scope, type, tag, status }) {
  if (type || tag || status)
    return h("a", { href: link({ q, scope }, {}) }, t("Clear the filters"));
  return scope && h("a", { href: link({ q }, {}) }, t("Look in all projects"));
}
