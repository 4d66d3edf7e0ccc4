// A conversation, read from its start or around an entry, and as far as the reader wants.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { when } from "./format.js";
import { marked, prose } from "./prose.js";
import { t } from "./words.js";

const FIRST = 4; // messages around an entry
const MORE = 50;
const FOLDED = { characters: 400, lines: 6 };
const AUTHORS = {
  person: "You",
  assistant: "Assistant",
  script: "A script",
  other: "Pasted or forwarded",
};

/** `subject` is { id } or { session }. `redraw` loads it again, with what is around it in the pane. */
export function conversation(subject, redraw) {
  let from, to; // the messages in sight, once the first have been loaded
  const unfolded = new Set();

  async function load(query) {
    const page = (offset, limit) => ask("conversation", { ...subject, query, offset, limit });
    if (from === undefined) {
      const limit = subject.id ? FIRST : MORE;
      const first = await page(undefined, limit);
      [from, to] = [first.offset, first.offset + limit];
      return first;
    }
    const starts = Array.from(
      { length: Math.ceil((to - from) / MORE) },
      (_, at) => from + at * MORE,
    );
    const pages = await Promise.all(starts.map((at) => page(at, Math.min(MORE, to - at))));
    const joined = (field) => pages.flatMap((one) => one[field]);
    return { ...pages[0], messages: joined("messages"), matches: [...new Set(joined("matches"))] };
  }

  async function earlier() {
    const first = from;
    from = Math.max(0, from - MORE);
    await redraw();
    const turn = document.querySelector(`.conversation [data-id="${first}"]`);
    turn?.scrollIntoView({ block: "center" });
    turn?.focus({ preventScroll: true });
  }

  function later() {
    to += MORE;
    redraw();
  }

  function draw({ messages, offset, total, ignored, matches }) {
    const more = (label, count, onclick) =>
      count > 0 && h("button.more", { onclick, "data-key": label }, t(label, count));
    return [
      ignored && h("p.hint", {}, t("A .claude-memignore file hides this conversation.")),
      !ignored && !total && h("p.hint", {}, t("No stored conversation holds it.")),
      more("Show earlier messages ({0})", offset, earlier),
      h(
        "ol.conversation",
        {},
        messages.map((message, at) => turn(message, offset + at, matches)),
      ),
      more("Show later messages ({0})", total - offset - messages.length, later),
    ];
  }

  function turn({ author, text, time, source, quotes }, number, words) {
    const long = text.length > FOLDED.characters || text.split("\n").length > FOLDED.lines;
    const folded = long && !quotes.length && !unfolded.has(number);
    const body = marked(h("p", { dir: "auto" }, prose(text)), { quotes, words });
    body.classList.toggle("folded", folded);
    const unfold = ({ target }) => {
      unfolded.add(number);
      body.classList.remove("folded");
      body.parentElement.focus({ preventScroll: true });
      target.remove();
    };
    return h(
      source ? "li.source" : "li",
      { "data-id": number, "data-key": `message ${number}`, tabindex: -1 },
      h("div.about", {}, h("b", {}, t(AUTHORS[author])), when(time)),
      body,
      folded && h("button.plain", { onclick: unfold }, t("Show all")),
    );
  }
  return { load, draw };
}
