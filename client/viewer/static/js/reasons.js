// Why a hit ranks where it does, or was injected: the named parts of its score.

import { h } from "./dom.js";
import { percent } from "./format.js";
import { t } from "./words.js";

const SHOWN = { for: 4, against: 2 };
// The scorer's features in plain words. Those with the same words are added up, and those that
// are not here read well as they are.
const WORDS = {
  "other language": "meaning, across languages",
  words: "shared words",
  "share matched": "shared words",
  exact: "exact text",
  "words nearby": "words in nearby turns",
  "last turns": "words of the last turns",
  question: "answers a like question",
  "earlier turn": "the turn before it",
  conversation: "its conversation",
  brevity: "length",
  depth: "far into a message",
  particulars: "names code",
  reason: "gives a reason",
  asks: "is a question",
  interim: "said in mid-work",
  "said by the user": "said by you",
  plan: "is a plan",
  commit: "is a commit",
  memory: "is a memory",
  suggestion: "is a suggestion",
  summary: "is a summary",
  "summary asked for": "the type asked for",
  type: "the type asked for",
  "rule for this": "a rule for this task",
  cure: "a cure for this error",
  handoff: "work to continue",
  "last conversation": "recent conversation",
  "conversations ago": "recent conversation",
  "last turn": "ends its conversation",
  "branch named": "same branch",
  period: "in the period named",
  latest: "the latest",
  "times said": "said again",
  dismissed: "marked not useful",
  "not current": "no longer current",
};

/** `best` is the top score of the search, to which the bar is drawn in scale. */
export function reasons(hit, best) {
  const score = h("b", { title: t("Its score: the sum of the parts") }, hit.score.toFixed(2));
  return explained(best > 0 ? Math.max(0, hit.score / best) : 0, score, ranked(hit.explain));
}

/** What spoke most for an injection, and most against it. */
export function whyGiven({ probability, parts }) {
  const all = ranked(parts);
  return explained(probability, h("b", {}, t("{0} likely to help", percent(probability))), [
    ...all.filter(([, amount]) => amount > 0).slice(0, SHOWN.for),
    ...all.filter(([, amount]) => amount < 0).slice(-SHOWN.against),
  ]);
}

/** A cure, and each line of the brief, is given for what it is. */
export function whyUnscored({ kind, type, pinned, origin }, occasion) {
  if (occasion === "prompt") return null; // release 1.0 kept no reasons
  const [, reason] = [
    [occasion === "failure", "It cured this error before"],
    [kind === "passage", "Where the last work stopped"],
    [pinned, "You pinned it"],
    [origin === "work", "Its failure keeps coming back"],
    [type === "preference", "A standing rule"],
    [true, "One of the project's main memories"],
  ].find(([holds]) => holds);
  return h("div.reasons", {}, h("b", {}, t(reason)));
}

function ranked(parts) {
  const sums = new Map();
  for (const [name, amount] of Object.entries(parts)) {
    const [feature] = name.split(", "); // what follows says at which moments it counts
    const words = WORDS[feature] ?? feature;
    sums.set(words, (sums.get(words) ?? 0) + amount);
  }
  return [...sums].filter(([, amount]) => Math.abs(amount) >= 0.005).sort(([, a], [, b]) => b - a);
}

function explained(share, total, parts) {
  return h(
    "div.reasons",
    {},
    h("span.meter", {}, h("span", { style: { width: percent(share) } })),
    total,
    parts.map(([words, amount]) =>
      h("span", {}, `${t(words)} ${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(2)}`),
    ),
  );
}
