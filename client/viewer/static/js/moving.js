// The dialog that asks where memories should move to.

import { ask } from "./api.js";
import { h, once, openDialog, select } from "./dom.js";
import { fullName } from "./format.js";
import { counted, t } from "./words.js";

export async function chooseScope(memories, move) {
  const { scopes } = await ask("scopes");
  const projects = scopes.filter(({ name, ignored }) => name.startsWith("project:") && !ignored);
  const choices = ["global", ...projects.map(({ name }) => name)]
    .filter((name) => memories.some(({ scope }) => scope !== name))
    .map((name) => [name, fullName(name)]);
  const destination = select(t("Move to"), choices, null, { autofocus: true, required: true });
  const form = h(
    "form",
    { onsubmit: (event) => event.preventDefault() },
    h("label", {}, h("span", {}, t("Move to")), destination),
    h("p.hint", {}, t("A global memory holds in every project.")),
    h(
      "div.buttons",
      {},
      h("button", { type: "button", onclick: () => dialog.close() }, t("Cancel")),
      h("button.primary", {}, t("Move")),
    ),
  );
  form.addEventListener(
    "submit",
    once(() => move(destination.value).then(() => dialog.close())),
  );
  const count = counted(memories.length, "{0} memory", "{0} memories");
  const dialog = openDialog(t("Move {0}", count), form);
}
