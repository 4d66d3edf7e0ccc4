// Asking the daemon, through the viewer's server.

import { t } from "./words.js";

const OUTAGES = ["not_running", "no_answer", "forbidden", "no_viewer"];

/** Announces "outage" when nothing can be asked, and "change" when the store was changed. */
export const news = new EventTarget();

export async function ask(op, fields = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  };
  const reply = await fetch(`api/${op}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: { code: "no_viewer", message: t("The viewer has stopped.") } }));
  if (!reply.error) return reply;
  const error = Object.assign(new Error(reply.error.message), { code: reply.error.code });
  if (isOutage(error)) news.dispatchEvent(new CustomEvent("outage", { detail: error }));
  throw error;
}

/** Even a change that fails may have been made in part. */
export function change(op, fields) {
  return ask(op, fields).finally(announceChange);
}

export function announceChange() {
  news.dispatchEvent(new Event("change"));
}

export function isOutage(error) {
  return OUTAGES.includes(error.code);
}

/** A project comes with the global memories, as it does at the command line. */
export function within(scope) {
  if (!scope) return { all: true };
  return { scope: scope.startsWith("project:") ? `global+${scope}` : scope };
}
