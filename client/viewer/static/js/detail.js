// The pane beside the view, or over it in a narrow window: one entry, or one conversation.

import { conversation } from "./conversation.js";
import { fill, h } from "./dom.js";
import { allRows } from "./entries.js";
import { loader } from "./notices.js";
import entry from "./panes/entry.js";
import session from "./panes/session.js";
import { go, link, route } from "./route.js";
import { t } from "./words.js";

const pane = document.getElementById("detail");
const narrow = matchMedia("(max-width: 1080px)"); // as in layout.css
const close = h("button.close", { "aria-label": t("Close"), onclick: () => go({ id: "" }) }, "×");
let open = {}; // its id, its kind, its conversation and the loader that draws it

pane.ariaLabel = t("Details");
narrow.addEventListener("change", cover);
// A click on what is inert reaches the body.
document.body.addEventListener("click", ({ target }) => {
  if (target === document.body && narrow.matches && open.id) go({ id: "" });
});

export async function showDetail({ id, q }) {
  if (id !== open.id) turnTo(id);
  if (!id) return;
  const mine = open;
  const load = () => Promise.all([mine.kind.load(mine.subject), mine.talk.load(q)]);
  await mine.draw(link({}), load, ([found, said]) =>
    mine.kind.draw(found, said, mine.talk.draw(said)),
  );
  if (mine !== open || mine.arrived || !pane.querySelector(".top")) return;
  mine.arrived = true;
  mine.kind.target?.(pane)?.scrollIntoView({ block: "center" });
}

function turnTo(id) {
  const [previous, hadFocus] = [open.id, pane.contains(document.activeElement)];
  const body = h("div");
  const [, uid] = id?.match(/^session:(.*)/s) ?? [];
  const subject = uid ? { session: uid } : { id };
  const talk = conversation(subject, () => showDetail(route()));
  open = { id, subject, talk, kind: uid ? session : entry, draw: loader(body) };
  fill(pane, close, body).hidden = !id;
  pane.scrollTop = 0;
  cover();
  if (id && hadFocus) pane.focus();
  if (!id && hadFocus)
    allRows()
      .find((row) => row.dataset.id === previous)
      ?.focus();
}

/** What the pane covers is out of the keyboard's reach too. */
function cover() {
  const covering = narrow.matches && !pane.hidden;
  for (const behind of document.querySelectorAll("#sidebar, #view")) behind.inert = covering;
  if (covering && !pane.contains(document.activeElement)) pane.focus();
}
