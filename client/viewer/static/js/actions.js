// What can be done to a memory, or to several at once.

import { announceChange, ask, change } from "./api.js";
import { h, once } from "./dom.js";
import { edit } from "./editor.js";
import { confirmForgetting } from "./forgetting.js";
import { chooseScope } from "./moving.js";
import { toast } from "./notices.js";
import { counted, t } from "./words.js";

function button(label, shortcut, act) {
  const onclick = once(() => act().catch((error) => toast(error.message)));
  const style = label === "Forget" ? "button.danger" : "button";
  return h(style, { onclick, "data-key": label, "aria-keyshortcuts": shortcut }, t(label));
}

function changing(op, fields, done) {
  return () => change(op, fields).then(() => toast(t(done)));
}

/** One after the other, until one fails. Gives those that were changed, and any error. */
async function changeEach(memories, act) {
  const done = [];
  try {
    for (const memory of memories) done.push(await act(memory).then(() => memory));
    return { done };
  } catch (error) {
    return { done, error };
  } finally {
    announceChange();
  }
}

function report(words, { done, error }, undo) {
  const outcome = t(words, counted(done.length, "{0} memory", "{0} memories"));
  toast(error ? `${outcome} ${error.message}` : outcome, done.length && undo);
}

export function renewButton({ id, suggested }) {
  const fields = { id, keep_expiry: true };
  if (suggested)
    return button("Keep", "r", changing("renew", fields, "Kept. It is no longer a suggestion."));
  return button("Renew", "r", async () => {
    const { expires } = await change("renew", fields);
    toast(
      expires
        ? t("Renewed. It counts as just used, and keeps its expiry.")
        : t("Renewed. It counts as just used, and does not expire."),
    );
  });
}

export function forgetButton(entries) {
  return button("Forget", "f", () => confirmForgetting(entries.map(({ id }) => id)));
}

function restoreButton(memories, onDone) {
  return button("Restore", "r", async () => {
    report("Restored {0}.", await changeEach(memories, ({ id }) => ask("restore", { id })));
    onDone?.();
  });
}

function archiveButton(memories, onDone) {
  const unarchive = async ({ id, pinned }) => {
    await ask("archive", { id, undo: true });
    if (pinned) await ask("pin", { id });
  };
  return button("Archive", "a", async () => {
    const outcome = await changeEach(memories, ({ id }) => ask("archive", { id }));
    const undo = async () => report("Restored {0}.", await changeEach(outcome.done, unarchive));
    report("Archived {0}.", outcome, button("Undo", "u", undo));
    onDone?.();
  });
}

function moveButton(memories, onDone) {
  const move = async (scope) => {
    report("Moved {0}.", await changeEach(memories, ({ id }) => ask("edit", { id, scope })));
    onDone?.();
  };
  return button("Move", "m", () => chooseScope(memories, move));
}

function isRetired({ status }) {
  return ["superseded", "archived"].includes(status);
}

export function actionsFor(entry) {
  if (entry.kind !== "memory") return [forgetButton([entry])];
  const { id, pinned, status } = entry;
  return [
    button("Edit", "e", async () => edit(entry)),
    pinned
      ? button("Unpin", "p", changing("pin", { id, pinned: false }, "Unpinned."))
      : status === "active" &&
        button("Pin", "p", changing("pin", { id }, "Pinned. It comes first in the brief.")),
    isRetired(entry) ? restoreButton([entry]) : [renewButton(entry), archiveButton([entry])],
    moveButton([entry]),
    forgetButton([entry]),
  ];
}

/** Each button acts on those of the entries that it can. A passage can only be forgotten. */
export function actionsForAll(entries, onDone) {
  const memories = entries.filter(({ kind }) => kind === "memory");
  const { retired, current } = Object.groupBy(memories, (one) =>
    isRetired(one) ? "retired" : "current",
  );
  return [
    current && archiveButton(current, onDone),
    retired && restoreButton(retired, onDone),
    memories.length && moveButton(memories, onDone),
    forgetButton(entries),
  ];
}

export function dismissal({ id, dismissals }) {
  const dismiss = changing("dismiss", { id }, "Noted. It will be given less readily.");
  const undo = changing("dismiss", { id, undo: true }, "Taken back.");
  return h(
    "div.actions",
    {},
    button("Not useful", null, dismiss),
    dismissals && [
      h("span.count", {}, counted(dismissals, "{0} time", "{0} times")),
      button("Undo", null, undo),
    ],
  );
}
