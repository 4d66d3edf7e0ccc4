// The page's own words, in the browser's language. Translations are keyed by the English.

import chinese from "./words.zh.js";

const inChinese = navigator.language.startsWith("zh");
export const language = inChinese ? "zh-CN" : "en";

/** t("{0} of {1}", 3, 1200) */
export function t(english, ...values) {
  const wording = inChinese && Object.hasOwn(chinese, english) ? chinese[english] : english;
  return wording.replace(/\{(\d)\}/g, (_, at) => values[at].toLocaleString(language));
}

/** counted(2, "{0} memory", "{0} memories") */
export function counted(number, one, many) {
  return t(number === 1 && !inChinese ? one : many, number);
}
