// The dialog that shows all that forgetting would erase, and then erases it.

import { announceChange, ask } from "./api.js";
import { h, once, openDialog } from "./dom.js";
import { explain, toast } from "./notices.js";
import { go, route } from "./route.js";
import { counted, t } from "./words.js";

export async function confirmForgetting(ids) {
  const plan = await ask("forget", { ids, dry_run: true });
  const problem = h("p.problem", { role: "alert" });
  const forget = async () => {
    try {
      await ask("forget", { ids });
    } catch (error) {
      return explain(problem, error);
    }
    dialog.close();
    const erased = [...ids, ...plan.preview.memories.map(({ id }) => id)];
    if (erased.includes(route().id)) go({ id: "" }, { replace: true });
    announceChange();
    toast(t("Forgotten."));
  };
  const dialog = openDialog(
    t("Forget for good?"),
    preview(plan),
    h("p.hint", {}, t("The assistants' own transcripts may still hold the text.")),
    problem,
    h(
      "div.buttons",
      {},
      h("button", { autofocus: true, onclick: () => dialog.close() }, t("Cancel")),
      h("button.primary.danger", { onclick: once(forget) }, t("Forget for good")),
    ),
  );
}

function preview({ memories, messages, actions, preview }) {
  const amounts = [
    counted(memories, "{0} memory", "{0} memories"),
    counted(messages, "{0} message", "{0} messages"),
  ];
  const memory = ({ text, type, pinned, origin, message }) => [
    h(
      "div.about",
      {},
      h("span.type", { "data-type": type }, t(type)),
      pinned && h("span.badge.pinned", {}, t("pinned")),
      origin === "manual" && h("span.badge.pinned", {}, t(message ? "edited" : "saved directly")),
    ),
    text,
  ];
  const unlisted = memories - preview.memories.length;
  const lines = [
    ...preview.memories.map(memory),
    unlisted && t("and {0} more", unlisted),
    ...preview.texts.map((text) => [h("div.about", {}, t("in a conversation")), text]),
  ];
  return [
    h(
      "p",
      {},
      t("This erases {0} and the text in {1}. It cannot be undone.", ...amounts),
      actions && ` ${t("Records of commands and files that go with them: {0}.", actions)}`,
    ),
    h(
      "ul.examples",
      { tabindex: 0 },
      lines.map((line) => line && h("li", { dir: "auto" }, line)),
    ),
  ];
}
