// Why a hit ranks where it does, or was injected: the named parts of its score.

import { h, meter } from "./dom.js";
import { percent } from "./format.js";
import { t } from "./words.js";

const SHOWN = 3; // of the reasons for an injection
// The scorer's features in plain words. Those with the same words are added up, and one that
// is not here goes by its own name.
const WORDS = {
  meaning: "close in meaning",
  "other language": "meaning, across languages",
  words: "shared words",
  "share matched": "shared words",
  "longest word matched": "shared words",
  exact: "exact text",
  "words nearby": "words in nearby turns",
  "last turns": "words of the last turns",
  question: "answers a similar question",
  "earlier turn": "the turn before it matches",
  conversation: "its conversation matches",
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
  "this branch": "same branch",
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
  const parts = ranked(hit.explain).map((part) => h("span", {}, signed(part)));
  return h("div.reasons", {}, meter(best > 0 ? Math.max(0, hit.score / best) : 0), score, parts);
}

/** What spoke most for an injection. Pointing at it shows every part of its score. */
export function whyGiven(item, occasion) {
  const why = (words, title) => h("span", { title }, h("b", {}, t("Why:")), " ", words);
  if (!item.reasons) {
    const isRecorded = occasion !== "prompt"; // release 1.0 kept no reasons
    return isRecorded && h("div.reasons", {}, why(t(unscored(item, occasion))));
  }
  const { probability, parts } = item.reasons;
  const all = ranked(parts);
  const main = all.filter(([, amount]) => amount > 0).slice(0, SHOWN);
  return h(
    "div.reasons",
    {},
    why(main.map(([words]) => t(words)).join(" · "), all.map(signed).join("\n")),
    meter(probability),
    t("{0} likely to help", percent(probability)),
  );
}

/** A cure, and each line of the brief, is given for what it is. */
function unscored({ type, pinned, origin }, occasion) {
  if (occasion === "failure") return "It cured this error before";
  if (pinned) return "You pinned it";
  if (["handoff", "summary", "passage"].includes(type)) return "Where the last work stopped";
  if (origin === "work") return "Its failure keeps coming back";
  return type === "preference" ? "A standing rule" : "One of the project's main memories";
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

function signed([words, amount]) {
  return `${t(words)} ${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(2)}`;
}
