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

export async function change(op, fields) {
  const reply = await ask(op, fields);
  announceChange();
  return reply;
}

export function announceChange() {
  news.dispatchEvent(new Event("change"));
}

export function isOutage(error) {
  return OUTAGES.includes(error.code);
}

export function within(scope) {
  return scope ? { scope } : { all: true };
}
