// Keeps the page in step with its address and with the daemon.

import { ask, isOutage, news } from "./api.js";
import { showDetail } from "./detail.js";
import { fill, h } from "./dom.js";
import { markOpenRow } from "./entries.js";
import { fullName } from "./format.js";
import { onKey } from "./keys.js";
import { endOutage, showOutage, toast } from "./notices.js";
import { link, route } from "./route.js";
import { showPlaces, showPulse } from "./sidebar.js";
import { VIEWS } from "./views/index.js";
import { language, t } from "./words.js";

const POLL_MILLISECONDS = 3000;

const main = document.getElementById("view");
const subtitle = h("p.subtitle");
let scopes = [];
let open = {}; // the view on the page: its kind, its parts and the address that it shows
let stored; // how much the daemon held when it was last asked

function show({ again = false } = {}) {
  const here = route();
  const kind = Object.hasOwn(VIEWS, here.view ?? "") ? VIEWS[here.view ?? ""] : VIEWS[""];
  if (kind !== open.kind) {
    open = { kind, ...kind.create() };
    fill(
      main,
      h("div.page", {}, h("header", {}, h("h1", {}, t(kind.title)), subtitle), open.elements),
    );
    document.title = `${t(kind.title)} · claude-mem`;
  }
  const address = link({ id: "" });
  if (address !== open.address) main.scrollTop = 0;
  if (address !== open.address || again) open.load(here, again);
  open.address = address;
  fill(subtitle, here.scope && !kind.unscoped ? fullName(here.scope) : t("All projects"));
  showPlaces(scopes);
  showDetail(here.id);
  markOpenRow(here.id);
}

async function loadScopes() {
  ({ scopes } = await ask("scopes"));
  showPlaces(scopes);
}

function refresh() {
  show({ again: true });
  loadScopes().catch(report);
}

async function checkDaemon() {
  const status = await ask("status");
  const before = stored;
  stored = `${status.memories} ${status.passages}`;
  showPulse(status);
  open.onStatus?.(status);
  if (endOutage()) return refresh();
  if (stored === before) return;
  // A list that someone is reading stays as it is; an empty page fills as history is read.
  if (before && main.querySelector(".empty")) open.load(route(), true);
  await loadScopes();
}

function report(error) {
  if (!isOutage(error)) toast(error.message);
}

async function poll() {
  if (!document.hidden || !stored) await checkDaemon().catch(report);
  setTimeout(poll, POLL_MILLISECONDS);
}

document.documentElement.lang = language;
addEventListener("hashchange", () => show());
addEventListener("keydown", onKey);
news.addEventListener("change", refresh);
news.addEventListener("outage", ({ detail }) => {
  showPulse(null);
  showOutage(detail, () => checkDaemon().catch(report));
});
show();
poll();
