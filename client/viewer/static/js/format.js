// Times, shares and scopes, as people read them.

import { h, section } from "./dom.js";
import { language, t } from "./words.js";

const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const moments = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const days = new Intl.DateTimeFormat(language, { dateStyle: "full" });
const clock = new Intl.DateTimeFormat(language, { timeStyle: "short" });

export const TYPES = ["decision", "preference", "fact", "warning", "summary"];

export function exactly(iso) {
  return moments.format(new Date(iso));
}

export function timeOfDay(iso) {
  return h("time", { datetime: iso, title: exactly(iso) }, clock.format(new Date(iso)));
}

/** A section for each day, under its name. `entries` are in order. */
export function byDay(entries, timeOf, draw) {
  const held = Map.groupBy(entries, (entry) => dayName(new Date(timeOf(entry))));
  return [...held].map(([day, those]) => h("div.day", {}, section(day, draw(those))));
}

function dayName(date) {
  return { 0: t("Today"), [-1]: t("Yesterday") }[daysAway(date)] ?? days.format(date);
}

function daysAway(date) {
  return Math.round((new Date(date).setHours(12) - new Date().setHours(12)) / 86_400_000);
}

export function when(iso) {
  return h("time", { datetime: iso, title: exactly(iso) }, roughly(new Date(iso)));
}

function roughly(date) {
  const minutes = (date - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return t("just now");
  if (Math.abs(minutes) < 60) return relative.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 1440) return relative.format(Math.trunc(minutes / 60), "hour");
  const away = daysAway(date);
  return Math.abs(away) < 14 ? relative.format(away, "day") : dates.format(date);
}

/** The date as the daemon and a date field write it: local, and YYYY-MM-DD. */
export function localDay(date) {
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

export function fullName(scope) {
  return scope === "global" ? t("Global") : scope.replace(/^project:/, "");
}

export function shortName(scope) {
  return fullName(scope).split("/").at(-1) || fullName(scope);
}

export function beginning(text, length) {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
