// A handoff, whose lines are a label and its text, as a table.

import { facts, h } from "./dom.js";
import { prose } from "./prose.js";
import { t } from "./words.js";

const LINE = /^ *(?:([A-Z][a-z ]{1,20}): )?(.*)/;

export function handoff(text) {
  const lines = text.split("\n").map((line) => line.match(LINE));
  const pairs = lines.map(([, label = "", said]) => [t(label), said && prose(said)]);
  return h("div.handoff", { dir: "auto" }, facts(pairs));
}
