// Why a hit ranks where it does, or was injected: the named parts of its score.

import { h, meter } from "./dom.js";
import { percent } from "./format.js";
import { t } from "./words.js";

/** `best` is the top score of the search, to which the bar is drawn in scale. */
export function reasons(hit, best) {
  const score = h("b", { title: t("Its score: the sum of the parts") }, hit.score.toFixed(2));
  const parts = Object.entries(hit.in_words).map((part) => h("span", {}, signed(part)));
  return h("div.reasons", {}, meter(best > 0 ? Math.max(0, hit.score / best) : 0), score, parts);
}

/** What spoke most for an injection. Pointing at it shows every part of its score. */
export function whyGiven({ why, reasons }) {
  const title = reasons && Object.entries(reasons.in_words).map(signed).join("\n");
  const main = why.map((words) => t(words)).join(" · ");
  return h(
    "div.reasons",
    {},
    main && h("span", { title }, h("b", {}, t("Why:")), " ", main),
    reasons && [meter(reasons.probability), t("{0} likely to help", percent(reasons.probability))],
  );
}

function signed([words, amount]) {
  return `${t(words)} ${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(2)}`;
}
