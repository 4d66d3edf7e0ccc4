// The daemon's progress and failures.

import { ask, change } from "../api.js";
import { facts, h, meter, section } from "../dom.js";
import { when } from "../format.js";
import { loader, toast } from "../notices.js";
import { prose } from "../prose.js";
import { t } from "../words.js";

const TOTALS = {
  sessions: "Conversations",
  messages: "Messages",
  passages: "Passages",
  memories: "Memories of any status",
};
const JOBS = {
  embedder: "Prepare the embedding model",
  classifier: "Prepare the sentence classifier",
  capture: "Read transcripts",
  notes: "Read the assistants' own notes",
  scrub: "Erase the text of ignored projects",
  split: "Cut messages into passages",
  cure: "Look for cures",
  files: "Look for files that have gone",
  embed: "Embed passages and memories",
  extract: "Extract memories",
  compare: "Look for changed decisions",
  trace: "Mark outdated passages",
  summarize: "Summarize conversations",
  reranker: "Prepare the reranking model",
  refine: "Refine with the language model",
};

export default { title: "Queue", unscoped: true, create };

function create() {
  const element = h("div");
  const draw = loader(element);
  let peaks = {}; // the longest that each job's line has been, against which progress is drawn

  function describe(status) {
    const lines = Object.entries(status.jobs);
    peaks = Object.fromEntries(lines.map(([job, left]) => [job, Math.max(left, peaks[job] ?? 0)]));
    return [
      totals(status),
      problems(status),
      section(t("Work to do"), work(lines, peaks)),
      section(t("Daemon"), details(status)),
    ];
  }
  return {
    elements: [element],
    load: () => draw("", () => ask("status"), describe),
    onStatus: (status) => draw("", async () => status, describe),
  };
}

function totals(status) {
  const tile = ([name, label]) =>
    h("div", {}, h("dt", {}, t(label)), h("dd", {}, t("{0}", status[name])));
  return h("dl.totals", {}, Object.entries(TOTALS).map(tile));
}

function problems(status) {
  if (!status.problems.length) return null;
  const retry = () =>
    change("sync").then(
      () => toast(t("Trying again.")),
      (error) => toast(error.message),
    );
  return section(
    t("Problems"),
    h(
      "ul.problems",
      {},
      status.problems.map((problem) => h("li", {}, prose(problem))),
    ),
    h("button", { "data-key": "retry", onclick: retry }, t("Try again")),
  );
}

function work(lines, peaks) {
  if (!lines.length)
    return h("p.settled", {}, t("All done. New conversations are read as they happen."));
  const line = ([job, left]) =>
    h(
      "li",
      {},
      h("span", {}, t(JOBS[job] ?? job)),
      meter(1 - left / peaks[job]),
      h("span.count", {}, t("{0} to do", left)),
    );
  return h("ul.jobs", {}, lines.map(line));
}

function details({ model, llm, folders, ...status }) {
  const watched = folders
    .filter(({ exists }) => exists)
    .map(({ path }) => h("div", {}, h("code", {}, path)));
  const listed = {
    "Last progress": when(status.last_job),
    "Failed jobs": t("{0}", status.failed),
    "Unreadable lines": t("{0}", status.skipped_lines),
    "Embedding model": `${model.name} (${t(model.state)})`,
    "Language model": llm
      ? `${llm.model} (${t("{0} of {1} tokens today", llm.tokens_today, llm.daily_tokens)})`
      : t("off"),
    Watching: watched.length
      ? watched
      : prose(t("No transcript folder exists yet. `watch_folders` in the config adds one.")),
    Config: h("code", {}, status.config),
    Database: h("code", {}, status.database),
    Release: status.release,
  };
  return facts(Object.entries(listed).map(([name, value]) => [t(name), value]));
}
