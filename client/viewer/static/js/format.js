// Times, scopes and stored text, as people read them.

import { h } from "./dom.js";
import { language, t } from "./words.js";

const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const moments = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export const TYPES = ["decision", "preference", "fact", "warning", "summary"];

export function exactly(iso) {
  return moments.format(new Date(iso));
}

export function when(iso) {
  return h("time", { datetime: iso, title: exactly(iso) }, roughly(new Date(iso)));
}

function roughly(date) {
  const minutes = (date - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return t("just now");
  if (Math.abs(minutes) < 60) return relative.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 1440) return relative.format(Math.trunc(minutes / 60), "hour");
  const days = Math.round((new Date(date).setHours(12) - new Date().setHours(12)) / 86_400_000);
  return Math.abs(days) < 14 ? relative.format(days, "day") : dates.format(date);
}

/** The date as the daemon and a date field write it: local, and YYYY-MM-DD. */
export function localDay(date) {
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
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

const CODE = /(?<!`)`[^`\n]+`(?!`)/;
const BOLD = /(?<![\w*/])\*\*[^\s*/][^*\n]*(?<![\s/])\*\*/;
const HEADING = /^#{2,6} .+/;
const STYLED = new RegExp(`(${CODE.source}|${BOLD.source}|${HEADING.source})`, "m");

/** The text with Markdown's code, bold and headings set as such. Nothing else is interpreted. */
export function prose(text) {
  return text.split(STYLED).map((piece, at) => (at % 2 ? styled(piece) : piece));
}

// The marks are hidden, not dropped: the element still holds the text as it is stored.
function styled(piece) {
  const hidden = (marks) => h("span.marks", {}, marks);
  if (piece[0] === "`") return h("code", {}, hidden("`"), piece.slice(1, -1), hidden("`"));
  if (piece[0] === "*")
    return h("strong", {}, hidden("**"), prose(piece.slice(2, -2)), hidden("**"));
  const start = piece.indexOf(" ") + 1;
  return h("strong", {}, hidden(piece.slice(0, start)), prose(piece.slice(start)));
}
