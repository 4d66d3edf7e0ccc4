// The dialog that edits a memory.

import { announceChange, ask } from "./api.js";
import { h, once, openDialog, select } from "./dom.js";
import { localDay, TYPES } from "./format.js";
import { explain, toast } from "./notices.js";
import { t } from "./words.js";

// What was typed and neither saved nor cancelled, by memory. It is never written to disk.
const drafts = new Map();

export function edit(memory) {
  const field = (label, control) => h("label", {}, h("span", {}, t(label)), control);
  const expires = memory.expires && localDay(new Date(memory.expires));
  const problem = h("p.problem", { role: "alert" });
  const form = h(
    "form",
    { onsubmit: (event) => event.preventDefault(), oninput: keep, onkeydown: submitOnControlEnter },
    field(
      "Text",
      h(
        "textarea",
        { name: "text", rows: 5, required: true, autofocus: true, dir: "auto" },
        memory.text,
      ),
    ),
    h(
      "div.fields",
      {},
      field(
        "Type",
        select(
          t("Type"),
          TYPES.map((type) => [type, t(type)]),
          memory.type,
          { name: "type" },
        ),
      ),
      field(
        "Importance",
        h("input", {
          name: "importance",
          type: "range",
          max: 1,
          step: 0.05,
          value: memory.importance,
        }),
      ),
      field(
        "Tags, with commas between",
        h("input", { name: "tags", value: memory.tags.join(", "), autocomplete: "off" }),
      ),
      field("Expires", h("input", { name: "expires", type: "date", value: expires })),
    ),
    problem,
    h(
      "div.buttons",
      {},
      h("button", { type: "button", onclick: close }, t("Cancel")),
      h("button.primary", {}, t("Save")),
    ),
  );
  const dialog = openDialog(t("Edit memory"), form);
  const before = new FormData(form);
  for (const [name, value] of drafts.get(memory.id) ?? []) form.elements[name].value = value;
  form.addEventListener("submit", once(submit));
  const hold = (leaving) => changes().length && leaving.preventDefault();
  addEventListener("beforeunload", hold);
  dialog.addEventListener("close", () => removeEventListener("beforeunload", hold));

  function changes() {
    return [...new FormData(form)].filter(([name, value]) => value !== before.get(name));
  }

  function keep() {
    drafts.set(memory.id, changes());
  }

  function close() {
    drafts.delete(memory.id);
    dialog.close();
  }

  async function submit() {
    const changed = changes();
    try {
      await save(memory.id, Object.fromEntries(changed));
    } catch (error) {
      return explain(problem, error); // the dialog stays, with what was typed
    }
    close();
    if (!changed.length) return;
    announceChange();
    toast(t("Saved."));
  }
}

async function save(id, { tags, expires, ...changes }) {
  if (tags !== undefined)
    changes.tags = tags
      .split(/[,，、]/)
      .map((tag) => tag.trim())
      .filter(Boolean);
  if (expires) changes.expires = expires;
  if (Object.keys(changes).length) await ask("edit", { id, ...changes });
  if (expires === "") await ask("renew", { id }); // which is what takes an expiry away
}

function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
    event.currentTarget.requestSubmit();
}
