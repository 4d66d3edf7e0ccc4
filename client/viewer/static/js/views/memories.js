// Browsing and searching.

import { ask, within } from "../api.js";
import { h, refill, select } from "../dom.js";
import { paged, rows } from "../entries.js";
import { prose, TYPES } from "../format.js";
import { empty, loader } from "../notices.js";
import { reasons } from "../reasons.js";
import { filterBy, go, link, route } from "../route.js";
import { counted, t } from "../words.js";

const STATUSES = ["superseded", "expired", "archived"];
const HITS = 30;
const TYPING_MILLISECONDS = 200;

export default { title: "Memories", create };

function create() {
  const [box, filters, results] = [searchBox(), h("div.filters"), h("div.results")];
  const draw = loader(results);
  let known = { scope: null, tags: [] };

  async function load(here, again) {
    if (box.value.trim() !== (here.q ?? "") && !again) box.value = here.q ?? "";
    refill(filters, controls(here, known.tags));
    await draw(() => (here.q ? search(here) : browse(here)));
    if (known.scope === here.scope && !again) return;
    const mine = (known = { scope: here.scope, tags: known.tags });
    // Whatever makes this fail has been reported with the list.
    mine.tags = await ask("activity", { scope: here.scope, parts: ["tags"] }).then(
      ({ tags }) => tags,
      () => [],
    );
    if (mine === known) refill(filters, controls(route(), known.tags));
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
  const names = new Set([...tags.map(({ name }) => name), tag].filter(Boolean));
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
      ...STATUSES.map(named),
      ["any", t("Any status")],
    ]),
  ];
}

function filtered({ scope, type, tag }) {
  return { ...within(scope), type, tags: tag && [tag] };
}

async function browse(here) {
  const load = (range) => ask("list", { ...filtered(here), status: here.status, ...range });
  const { memories, total, pager } = await paged(load, here.page);
  if (total)
    return [h("p.tally", {}, counted(total, "{0} memory", "{0} memories")), rows(memories), pager];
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

async function search(here) {
  const { q: query, status = "active", rerank } = here;
  const archived = ["archived", "any"].includes(status);
  const found = await ask("search", { query, ...filtered(here), archived, k: HITS, fast: !rerank });
  const hits = found.hits.filter((hit) => [hit.status, "any"].includes(status));
  const note = found.hits.length && found.note && h("p.hint", {}, prose(found.note));
  if (!hits.length)
    return empty(
      t("Nothing found"),
      t("Try other words, fewer filters or another project."),
      widen(here),
    );
  const rerankLink =
    !rerank && h("a", { href: link({ rerank: "1" }) }, t("Press Enter for a closer ranking"));
  return [
    h("p.tally", {}, counted(hits.length, "{0} hit", "{0} best hits"), rerankLink),
    note,
    rows(hits, (hit) => ({ below: reasons(hit, hits[0].score) })),
  ];
}

function widen({ q, scope, type, tag, status }) {
  if (type || tag || status)
    return h("a", { href: link({ q, scope }, {}) }, t("Clear the filters"));
  return scope && h("a", { href: link({ q }, {}) }, t("Look in all projects"));
}
