// What was learned, corrected and forgotten, the latest first.

import { directionOf } from "./direction.js";
import { html } from "./dom.js";
import { badge, kindBadge } from "./parts.js";
import { adjust, linkTo } from "./place.js";
import { ask } from "./server.js";

const SORTS = { "": "Everything", learned: "Learned", corrected: "Corrected", forgotten: "Forgotten" };
const TONES = { learned: "good", corrected: "passage", forgotten: "bad", other: "" };
// The archive's names for events, where a person would say it differently.
const EVENTS = { updated: "corrected", superseded: "corrected", retired: "no longer true", outdated: "arrived late" };
const KEPT_BACK = {
  private: "Its earlier texts are not shown, because it has private text.",
  "taken back": "Only a token that may review reads a text that was taken back.",
};
const DAY = new Intl.DateTimeFormat("en", { dateStyle: "full" });
const CLOCK = new Intl.DateTimeFormat("en", { timeStyle: "short", hourCycle: "h23" });

export const timelinePage = { path: "timeline", label: "Timeline", load, view };

function load({ scope, sort, from, after }) {
  const question = { scope: scope || null, sort: sort || null };
  if (from) question.until = endOfDay(from);
  if (after) question.after = JSON.parse(after);
  return ask("timeline", question);
}

// In seconds since 1970, by the reader's own clock.
function endOfDay(day) {
  const end = new Date(`${day}T00:00`);
  if (Number.isNaN(end.getTime())) throw new Error(`'${day}' is not a date. Write it as YYYY-MM-DD.`);
  return end.setDate(end.getDate() + 1) / 1000;
}

function view({ changes, next }, place) {
  const days = Map.groupBy(changes, ({ at }) => DAY.format(new Date(at)));
  return html("article", { class: "timeline" },
    html("h1", {}, "Timeline"),
    controls(place),
    place.from && html("p", {}, html("a", { href: linkTo({ page: "agent", on: place.from }) }, "See what an agent would have been told on that day →")),
    [...days].map(([day, ofDay]) => html("section", {}, html("h2", {}, day), html("ol", {}, ofDay.map(change)))),
    !changes.length && html("p", { class: "card silence", role: "status" }, nothing(place, next)),
    html("p", { class: "labels spread paging" },
      place.after ? html("a", { href: linkTo({ after: "" }) }, "← Latest") : html("span"),
      next && html("a", { href: linkTo({ after: JSON.stringify(next) }) }, "Earlier →")));
}

function nothing({ sort, from, after }, next) {
  if (next) return "Nothing of this sort is in this stretch. There is more before it.";
  if (after) return "There is nothing earlier.";
  return `Nothing ${sort ? `was ${sort}` : "happened"} in this scope ${from ? "up to that day" : "so far"}.`;
}

function controls({ sort = "", from }) {
  const input = ({ target }) => adjust({ from: target.value, after: "" });
  const choice = ([name, label]) => html("a", { href: linkTo({ sort: name, after: "" }), "aria-current": name === sort && "true" }, label);
  return html("div", { class: "labels spread" },
    html("nav", { class: "tabs", "aria-label": "Sorts of change" }, Object.entries(SORTS).map(choice)),
    html("div", { class: "options", "data-keep": "day" },
      html("label", {}, "Look back from", html("input", { type: "date", value: from, max: "9999-12-31", change: input }))));
}

function change({ at, sort, event, slug, opens, reason, kept_back: keptBack, title, kind, source, text }) {
  const name = title || slug;
  const dir = directionOf(name);
  const label = sort === "other" && event === "updated" ? "changed" : EVENTS[event] ?? event;
  const tone = event === "proposed" ? "warn" : TONES[sort];
  const saysMore = text.length > 1 || (text.length === 1 && text[0][1] !== title);
  return html("li", { class: tone, "data-key": `${at} ${slug} ${event}` },
    html("time", { datetime: at, class: "quiet" }, CLOCK.format(new Date(at))),
    html("div", {},
      html("div", {},
        badge(label, tone),
        " ",
        opens ? html("a", { href: linkTo({ page: "", entry: opens, q: "", tag: "" }), dir }, name) : html("strong", { dir }, name)),
      saysMore && html("p", { dir: directionOf(text.map(([, words]) => words).join("")) }, text.map(piece)),
      event === "purged" && html("p", { class: "quiet" }, "An entry was destroyed. Neither its name nor its text is kept."),
      keptBack && html("p", { class: "quiet" }, KEPT_BACK[keptBack]),
      html("p", { class: "labels quiet details" },
        kindBadge(kind),
        title && html("code", {}, slug),
        source && html("span", {}, `from ${source}`),
        reason && html("span", { dir: "auto" }, reason))));
}

function piece([sort, words]) {
  if (sort === "same") return words;
  // Few screen readers say what is struck out or underlined.
  const said = html("span", { class: "spoken" }, `${sort}: `);
  return [html(sort === "added" ? "ins" : "del", {}, said, words.trimEnd()), words.endsWith(" ") && " "];
}
