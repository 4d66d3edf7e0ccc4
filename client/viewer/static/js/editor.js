// The dialog that edits a memory.

import { announceChange, ask } from "./api.js";
import { fill, h, openDialog, select } from "./dom.js";
import { localDay, prose, TYPES } from "./format.js";
import { toast } from "./notices.js";
import { t } from "./words.js";

export function edit(memory) {
  const field = (label, control) => h("label", {}, h("span", {}, t(label)), control);
  const expires = memory.expires && localDay(new Date(memory.expires));
  const problem = h("p.problem", { role: "alert" });
  const form = h(
    "form",
    { onsubmit: submit, onkeydown: submitOnControlEnter },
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
      h("button", { type: "button", onclick: () => dialog.close() }, t("Cancel")),
      h("button.primary", {}, t("Save")),
    ),
  );
  const dialog = openDialog(t("Edit memory"), form);
  const before = new FormData(form);

  async function submit(event) {
    event.preventDefault();
    const changed = [...new FormData(form)].filter(([name, value]) => value !== before.get(name));
    try {
      await save(memory.id, Object.fromEntries(changed));
    } catch (error) {
      return fill(problem, prose(error.message)); // the dialog stays, with what was typed
    }
    dialog.close();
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
