// The views, the projects and the daemon's state.

import { fill, h, refill, select } from "./dom.js";
import { fullName, shortName } from "./format.js";
import { showShortcuts } from "./keys.js";
import { filterBy, link, route } from "./route.js";
import { VIEWS } from "./views/index.js";
import { counted, t } from "./words.js";

const tabs = h("nav.tabs", { "aria-label": t("Views") });
const projects = h("nav.projects", { "aria-label": t("Projects") });
const pulse = h("a.pulse", { href: "#view=queue" });

fill(
  document.getElementById("sidebar"),
  h("div.brand", {}, h("img", { src: "icon.svg", alt: "" }), "claude-mem"),
  tabs,
  projects,
  h(
    "footer",
    {},
    pulse,
    h("button.plain", { onclick: showShortcuts, "aria-label": t("Keyboard") }, h("kbd", {}, "?")),
  ),
);

export function showPlaces({ scopes: unsorted, listed }) {
  const sortKey = ({ name }) => (name === "global" ? "" : shortName(name));
  const scopes = unsorted.toSorted((one, other) => sortKey(one).localeCompare(sortKey(other)));
  const { view = "", scope = "" } = route();
  const tab = ([name, { title }]) =>
    h(
      "a",
      {
        href: link({ view: name }, { scope }),
        "data-key": name,
        "aria-current": name === view && "page",
      },
      t(title),
    );
  refill(tabs, Object.entries(VIEWS).map(tab));

  const place = (name, label, memories, remark) =>
    h(
      "a",
      {
        href: link({ scope: name, page: "", more: "", tag: "", id: "" }),
        title: name && fullName(name),
        "data-key": name,
        "aria-current": name === scope && "true",
      },
      h("span.name", {}, label, remark && h("small", {}, remark)),
      h("span.count", {}, memories !== undefined && t("{0}", memories)),
    );
  const namesakes = Map.groupBy(scopes, (one) => shortName(one.name));
  // Two projects may have one folder name.
  const origin = (name) =>
    namesakes.get(shortName(name)).length > 1 && fullName(name).split("/").at(-2);
  const choices = [["", t("All projects")], ...scopes.map(({ name }) => [name, fullName(name)])];
  refill(
    projects,
    h("h2", {}, t("Projects")),
    place("", t("All projects"), listed),
    scopes.map(({ name, listed, ignored }) =>
      place(name, shortName(name), listed, ignored ? t("ignored") : origin(name)),
    ),
    select(t("Project"), choices, scope, { onchange: filterBy("scope") }),
  );
}

/** `status` is null while the daemon cannot be reached. */
export function showPulse(status) {
  const [state, text] = summary(status);
  fill(pulse, text).dataset.state = state;
}

function summary(status) {
  if (!status) return ["bad", t("Not connected")];
  if (status.problems.length)
    return ["bad", counted(status.problems.length, "{0} problem", "{0} problems")];
  return status.pending ? ["busy", t("{0} to do", status.pending)] : ["good", t("Up to date")];
}
