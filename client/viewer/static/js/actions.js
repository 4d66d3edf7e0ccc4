// What can be done to a memory.

import { announceChange, ask, change } from "./api.js";
import { fill, h, openDialog } from "./dom.js";
import { edit } from "./editor.js";
import { toast } from "./notices.js";
import { go, route } from "./route.js";
import { counted, t } from "./words.js";

function button(label, shortcut, act) {
  const onclick = () => act().catch((error) => toast(error.message));
  const style = label === "Forget" ? "button.danger" : "button";
  return h(style, { onclick, "data-key": label, "aria-keyshortcuts": shortcut }, t(label));
}

function changing(op, fields, done) {
  return () => change(op, fields).then(() => toast(t(done)));
}

export function renewButton({ id }) {
  return button(
    "Renew",
    "r",
    changing("renew", { id }, "Renewed. It counts as just used, and does not expire."),
  );
}

export function forgetButton(entry) {
  return button("Forget", "f", () => confirmForgetting(entry));
}

export function actionsFor(entry) {
  if (entry.kind !== "memory") return [forgetButton(entry)];
  const { id, pinned, status } = entry;
  return [
    button("Edit", "e", async () => edit(entry)),
    pinned
      ? button("Unpin", "p", changing("pin", { id, pinned: false }, "Unpinned."))
      : status === "active" &&
        button("Pin", "p", changing("pin", { id }, "Pinned. It comes first in the brief.")),
    ["superseded", "archived"].includes(status)
      ? button("Restore", "r", changing("restore", { id }, "Restored. It is active again."))
      : renewButton(entry),
    forgetButton(entry),
  ];
}

async function confirmForgetting({ id }) {
  const plan = await ask("forget", { ids: [id], dry_run: true });
  const problem = h("p.problem", { role: "alert" });
  const forget = async ({ target }) => {
    target.disabled = true;
    try {
      await ask("forget", { ids: [id] });
    } catch (error) {
      target.disabled = false;
      return fill(problem, error.message);
    }
    dialog.close();
    if (route().id === id) go({ id: "" }, { replace: true });
    announceChange();
    toast(t("Forgotten."));
  };
  const memories = counted(plan.memories, "{0} memory", "{0} memories");
  const messages = counted(plan.messages, "{0} message", "{0} messages");
  const dialog = openDialog(
    t("Forget for good?"),
    h("p", {}, t("This erases {0} and the text in {1}. It cannot be undone.", memories, messages)),
    h(
      "ul.examples",
      {},
      plan.examples.map((text) => h("li", { dir: "auto" }, text)),
    ),
    h("p.hint", {}, t("The assistants' own transcripts may still hold the text.")),
    problem,
    h(
      "div.buttons",
      {},
      h("button", { autofocus: true, onclick: () => dialog.close() }, t("Cancel")),
      h("button.primary.danger", { onclick: forget }, t("Forget for good")),
    ),
  );
}
