// Keeps the page in step with its address and with the daemon.

import { ask, isOutage, news } from "./api.js";
import { showDetail } from "./detail.js";
import { fill, h } from "./dom.js";
import { markOpenRow } from "./entries.js";
import { fullName } from "./format.js";
import { onKey } from "./keys.js";
import { endOutage, showOutage, toast } from "./notices.js";
import { link, place, route } from "./route.js";
import * as scroll from "./scroll.js";
import { clearSelection, selectionBar, showSelection } from "./selection.js";
import { showPlaces, showPulse } from "./sidebar.js";
import { VIEWS } from "./views/index.js";
import { language, t } from "./words.js";

const POLL_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 6000; // after which the daemon is said not to answer
const REST = 4; // times as long as the last check took, so that a large store is not kept busy

const main = document.getElementById("view");
const subtitle = h("p.subtitle");
let places = { scopes: [] };
let open = {}; // the view on the page: its kind, its parts, its address and its latest load
let revision; // of the store, when the page was last refreshed

async function show({ again = false } = {}) {
  const here = route();
  const kind = Object.hasOwn(VIEWS, here.view ?? "") ? VIEWS[here.view ?? ""] : VIEWS[""];
  if (kind !== open.kind) {
    open = { kind, ...kind.create() };
    const heading = h("header", {}, h("h1", {}, t(kind.title)), subtitle);
    fill(main, h("div.page", {}, heading, open.elements), selectionBar);
    document.title = `${t(kind.title)} · claude-mem`;
  }
  if (place() !== open.place) {
    scroll.arrive();
    clearSelection();
  }
  const address = link({ id: "" });
  if (address !== open.address || again) open.loading = open.load(here, again);
  Object.assign(open, { address, place: place() });
  fill(subtitle, here.scope && !kind.unscoped ? fullName(here.scope) : t("All projects"));
  showPlaces(places);
  markOpenRow(here.id);
  const { loading } = open;
  await Promise.all([showDetail(here), loading.then(() => loading === open.loading && drawn())]);
}

function drawn() {
  scroll.settle();
  showSelection();
}

async function loadPlaces() {
  places = await ask("scopes");
  showPlaces(places);
}

function refresh() {
  return Promise.all([show({ again: true }), loadPlaces().catch(report)]);
}

async function checkDaemon() {
  const patience = setTimeout(() => loseTouch("no_answer"), PATIENCE_MILLISECONDS);
  const [status, now] = await Promise.all([ask("status"), ask("revision")]).finally(() =>
    clearTimeout(patience),
  );
  open.onStatus?.(status);
  if (endOutage() || now.revision !== revision) await refresh();
  revision = now.revision;
  showPulse(status);
}

function loseTouch(code) {
  showPulse(null);
  showOutage(code);
}

function report(error) {
  if (!isOutage(error)) toast(error.message);
}

async function poll() {
  const start = performance.now();
  if (!document.hidden) await checkDaemon().catch(report);
  const took = Math.min(performance.now() - start, POLL_MILLISECONDS);
  setTimeout(poll, Math.max(POLL_MILLISECONDS, REST * took));
}

document.documentElement.lang = language;
addEventListener("hashchange", () => show());
addEventListener("keydown", onKey);
addEventListener("focus", () => (revision = null)); // an ignore file may have been edited meanwhile
news.addEventListener("change", refresh);
news.addEventListener("outage", ({ detail }) => loseTouch(detail.code));
show().then(loadPlaces).catch(report);
ask("status").then(showPulse, report);
setTimeout(poll, POLL_MILLISECONDS);
