// One conversation: where its work stands, what it changed, and what was said.

import { ask } from "../api.js";
import { facts, h, section } from "../dom.js";
import { exactly, fullName } from "../format.js";
import { handoff } from "../handoff.js";
import { prose } from "../prose.js";
import { link, route } from "../route.js";
import { t } from "../words.js";

export default { load: ({ session }) => ask("show", { id: `session:${session}` }), draw };

function draw(session, _said, conversation) {
  const listed = (title, all, line) =>
    all.length &&
    section(
      t(title),
      h(
        "ul.work",
        {},
        all.map((one) => h("li", {}, line(one))),
      ),
    );
  const others = (file) => link({ view: "conversations", file }, { scope: route().scope });
  return [
    h("div.about.top", {}, h("b", {}, session.assistant), exactly(session.start)),
    h("p.statement", { dir: "auto" }, prose(session.title || t("Untitled"))),
    section(t("Handoff"), handoff(session.text)),
    listed("Commits", session.commits, ({ hash, message }) => [h("code", {}, hash), " ", message]),
    listed("Changed files", session.files, (file) => h("a", { href: others(file) }, file)),
    section(
      t("Details"),
      facts([
        [t("Project"), fullName(session.scope)],
        [t("Branch"), session.branch],
        [t("Last message"), exactly(session.end)],
        [t("Conversation"), h("code", {}, session.id)],
      ]),
    ),
    section(t("What was said"), conversation),
  ];
}
