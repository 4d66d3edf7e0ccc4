// What was captured over time, as bars of a day, a week, a month or a year.

import { fill, h } from "./dom.js";
import { localDay } from "./format.js";
import { counted, language, t } from "./words.js";

const DAY = 86_400_000;
const FEWEST_DAYS = 14;

// Dates here are calendar days, held as midnight UTC so that every day is as long as the next.
const named = (options) =>
  new Intl.DateTimeFormat(language, { timeZone: "UTC", ...options }).format;
const dayName = named({ dateStyle: "medium" });
const UNITS = [
  { upTo: 92, title: "By day", name: dayName, start: (day) => day },
  {
    upTo: 550,
    title: "By week",
    name: dayName,
    start: (day) => day - ((new Date(day).getUTCDay() + 6) % 7) * DAY,
  },
  {
    upTo: 2600,
    title: "By month",
    name: named({ year: "numeric", month: "short" }),
    start: (day) => new Date(day).setUTCDate(1),
  },
  {
    upTo: Infinity,
    title: "By year",
    name: named({ year: "numeric" }),
    start: (day) => new Date(day).setUTCMonth(0, 1),
  },
];

/** `days` are in order. With no `span` in days, the chart starts at the first of them. */
export function chart(days, span) {
  const today = Date.parse(localDay(new Date()));
  const first = span
    ? today - (span - 1) * DAY
    : Math.min(Date.parse(days[0].day), today - FEWEST_DAYS * DAY);
  const unit = UNITS.find(({ upTo }) => (today - first) / DAY <= upTo);
  const bars = gather(days, unit, first, today);
  const tallest = Math.max(1, ...bars.map((bar) => bar.memories + bar.passages));
  const sum = (kind) => bars.reduce((total, bar) => total + bar[kind], 0);
  const whole = { name: t(unit.title), memories: sum("memories"), passages: sum("passages") };

  const legend = h("figcaption");
  const describe = ({ name, memories, passages }) =>
    fill(
      legend,
      h("span.key.memories", {}, counted(memories, "{0} memory", "{0} memories")),
      h("span.key.passages", {}, counted(passages, "{0} passage", "{0} passages")),
      h("span.period", {}, name),
    );
  const part = (bar, kind) =>
    bar[kind] && h(`span.${kind}`, { style: { height: `${(100 * bar[kind]) / tallest}%` } });
  const column = (bar) =>
    h(
      "div.bar",
      { onpointerenter: () => describe(bar) },
      part(bar, "passages"),
      part(bar, "memories"),
    );
  const plot = {
    role: "img",
    "aria-label": t("Capture over time"),
    "data-top": t("{0}", tallest),
    onpointerleave: () => describe(whole),
  };
  return h(
    "figure.chart",
    {},
    describe(whole),
    h("div.plot", plot, bars.map(column)),
    h(
      "div.axis",
      {},
      [bars[0], bars[bars.length >> 1], bars.at(-1)].map((bar) => h("span", {}, bar.name)),
    ),
  );
}

function gather(days, unit, first, last) {
  const bars = new Map();
  for (let day = first; day <= last; day += DAY) {
    const start = unit.start(day);
    if (!bars.has(start)) bars.set(start, { name: unit.name(start), memories: 0, passages: 0 });
  }
  for (const { day, memories, passages } of days.filter((one) => Date.parse(one.day) >= first)) {
    const bar = bars.get(unit.start(Math.min(last, Date.parse(day)))); // a clock may have been ahead
    bar.memories += memories;
    bar.passages += passages;
  }
  return [...bars.values()];
}
