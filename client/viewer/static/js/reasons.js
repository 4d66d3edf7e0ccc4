// Why a hit ranks where it does: the named parts that add up to its score.

import { h } from "./dom.js";
import { t } from "./words.js";

const MEANINGS = {
  meaning: "How close its meaning is to the query's",
  "other language": "It is in another language, so its meaning counts in place of words",
  words: "The query's words that it holds; rare ones count for more",
  "words nearby": "The query's words in the turns around it",
  question: "It answers a turn that matches",
  "earlier turn": "How well the speaker's turn before it matches",
  conversation: "How well the best of its conversation matches",
  brevity: "A very short text says little",
  depth: "It is far into a long message",
  period: "It was said in the period that the query names",
  latest: "The query asks for the latest",
  exact: "It holds the query's literal text",
  interim: "The assistant went on to say more",
  reranker: "How well it answers, to a model that read both",
  freshness: "How lately it was said",
  importance: "Its importance; the most when pinned",
  use: "How often it was asked for or said again",
  type: "Whether the query asks for this type",
  superseded: "Something later replaced it",
  "replaces a hit": "It replaced something that the query found",
};

/** `best` is the top score of the search, to which the bar is drawn in scale. */
export function reasons(hit, best) {
  const parts = Object.entries(hit.explain).sort(([, a], [, b]) => b - a);
  const share = best > 0 ? Math.max(0, hit.score / best) : 0;
  return h(
    "div.reasons",
    {},
    h("span.meter", {}, h("span", { style: { width: `${100 * share}%` } })),
    h("b", { title: t("Its score: the sum of the parts") }, hit.score.toFixed(2)),
    parts.map(([name, amount]) =>
      h(
        "span",
        { title: MEANINGS[name] && t(MEANINGS[name]) },
        `${t(name)} ${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(2)}`,
      ),
    ),
  );
}
