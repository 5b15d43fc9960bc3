// Small pieces that several views share.

import { html } from "./dom.js";

const TONES = { fresh: "good", promoted: "good", stale: "warn", candidate: "warn", orphaned: "bad", blocked: "bad" };
const UNITS = [["year", 31536000], ["month", 2592000], ["day", 86400], ["hour", 3600], ["minute", 60]];
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const badge = (word, tone = TONES[word]) => word && html("span", { class: `badge ${tone ?? ""}` }, word.replace("_", " "));

export const kindBadge = (kind) => kind && html("span", { class: "badge kind", "data-kind": kind }, kind);

export const number = (value) => value.toLocaleString("en");

export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export const titleOf = (entry) => entry.description || entry.slug;

export const warnings = (lines) => lines.map((line) => html("p", { class: "warning" }, line));

export const section = (title, ...content) => html("section", { "aria-label": title }, html("h2", {}, title), content);

export const notice = (title, ...content) => html("div", { class: "notice" }, html("h1", {}, title), content);

export function when(stamp) {
  if (Number.isNaN(new Date(stamp).getTime())) return stamp;
  return html("time", { datetime: stamp, title: stamp, class: "relative" }, relative(stamp));
}

// "Just now" does not stay true on a page that is left open.
export function updateTimes() {
  for (const time of document.querySelectorAll("time.relative")) {
    const words = relative(time.dateTime);
    if (time.textContent !== words) time.textContent = words;
  }
}

function relative(stamp) {
  const seconds = (new Date(stamp) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  return unit ? RELATIVE.format(Math.trunc(seconds / size), unit) : "just now";
}

export function command(label, line) {
  const code = html("code", {}, line);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(code);
    // Without HTTPS there is no clipboard, and the selection has to do.
    const isCopied = await navigator.clipboard?.writeText(line).then(() => true, () => false);
    target.textContent = isCopied ? "Copied" : "Selected";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  };
  const button = html("button", { type: "button", "aria-label": `Copy: ${line}`, click: copy }, "Copy");
  return html("div", { class: "command" }, html("span", {}, label), code, button);
}
