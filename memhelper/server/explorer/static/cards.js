// What a card shows. Texts appear as agents get them, since rendered Markdown could hide something from the reader.

import { directionOf } from "./direction.js";
import { html } from "./dom.js";
import { badge, counted, kindBadge, titleOf, when } from "./parts.js";
import { entryLink } from "./place.js";

// Characters that a model reads and a person does not see. Joiners, direction marks and a single variation selector belong to ordinary writing.
const INVISIBLE = /([\u{200B}\u{202A}-\u{202E}\u{2060}-\u{2069}\u{FEFF}\u{E0000}-\u{E007F}]+|[\u{FE00}-\u{FE0F}\u{E0100}-\u{E01EF}]{2,})/u;
const SAID_BY_THE_CARD = /^(A candidate:|Conflicts with )/;

export function cardContent(card, sort) {
  const [first, second] = card.sides;
  if (second) return html("div", { class: "sides" }, side(first, "First"), side(second, "Second"));
  return [
    card.replaced.length > 0 ? rewrite(first, card.replaced) : side(first, null, sort),
    card.disputed.map((other) => html("div", { class: "disputed" }, side(other, "It contradicts"))),
    card.effects.map(warning),
  ];
}

function side(shown, place, sort) {
  const { entry } = shown;
  // No part of a text that is about to reach agents, or the team, may be out of sight.
  const scrolls = isLong(entry.body) && sort !== "candidates" && sort !== "unshared";
  return html("div", { class: "side" },
    heading(shown, place && badge(place)),
    entry.state && html("p", { class: "quiet" }, `The ${entry.state.attribute} of ${entry.state.subject} is now ${entry.state.value} ${entry.state.unit ?? ""}`),
    html("div", { class: "text", dir: directionOf(entry.body), tabindex: scrolls && 0 }, revealed(entry.body)),
    doubts(shown),
    basis(shown, sort !== "unshared"));
}

const isLong = (text) => text.length > 400 || text.split("\n").length > 12;

function rewrite(shown, replaced) {
  return html("div", { class: "side" },
    heading(shown, badge(replaced.length > 1 ? "merge" : "rewrite", "warn")),
    replaced.map((old) => html("div", { class: "comparison" },
      html("div", { class: "pair heads" },
        html("div", { class: "labels" }, html("strong", {}, "Now"), link(old.entry, old.entry.slug), trustBadge(old.entry), html("span", { class: "quiet" }, when(old.said))),
        html("div", { class: "labels" }, html("strong", {}, "Proposed in its place"))),
      rows(old.rows),
      Object.entries(old.changed_fields).map(([name, changed]) => [html("div", { class: "field" }, name), rows(changed)]))),
    doubts(shown),
    basis(shown, true, replaced.flatMap((old) => old.entry.sources)));
}

function heading({ entry, origin, said }, label) {
  return html("header", {},
    html("div", { class: "labels" }, label, html("h3", { dir: directionOf(titleOf(entry)) }, link(entry, titleOf(entry))), kindBadge(entry.kind), trustBadge(entry), entry.personal && badge("personal")),
    html("p", { class: "quiet" }, entry.description && [html("code", {}, entry.slug), " · "], said.slice(0, 10), origin && [" · ", origin]));
}

// The other pages do not show personal entries.
const link = (entry, text) => (entry.personal ? html("span", {}, revealed(text)) : html("a", { href: entryLink(entry.slug) }, revealed(text)));

const trustBadge = (entry) => entry.trust === "promoted" && badge("promoted");

function doubts({ entry, code }) {
  const changes = code.filter((change) => change.rows.length > 0);
  // A warning about code ends in a few lines of the change, which is shown in full below it.
  const isShownBelow = (line) => changes.some(({ anchor }) => line.includes(anchor));
  return [
    entry.warnings.filter((line) => !SAID_BY_THE_CARD.test(line)).map((line) => warning(isShownBelow(line) ? line.split("\n")[0] : line)),
    changes.map(codeChange),
  ];
}

const warning = (text) => html("p", { class: "warning" }, text);

function codeChange({ anchor, now, rows: changed }) {
  return html("div", { class: "comparison code", tabindex: 0 },
    html("div", { class: "labels field" },
      "The change to", html("code", {}, anchor),
      now && now !== anchor && ["which is now", html("code", {}, now)],
      !now && badge("gone", "bad")),
    rows(changed, "ltr"));
}

function rows(compared, direction) {
  const cell = (kind, content) => {
    const node = html("div", { class: kind }, content);
    return Object.assign(node, { dir: direction ?? directionOf(node.textContent) ?? "auto" });
  };
  const marked = (tag, pieces) => pieces.map(([text, isChanged]) => (isChanged ? html(tag, {}, revealed(text)) : revealed(text)));
  return compared.map((row) => {
    if ("same" in row) return row.same.trim() && cell("same", revealed(row.same));
    if ("far" in row) return html("details", {}, html("summary", {}, counted(row.lines, "unchanged line")), cell("same", revealed(row.far)));
    return html("div", { class: "pair" },
      cell(row.old.length > 0 ? "old" : "none", marked("del", row.old)),
      cell(row.new.length > 0 ? "new" : "none", marked("ins", row.new)));
  });
}

// A rewrite inherits the sources of the old text, which say nothing for the new one.
function basis({ entry, evidence, fields }, withSources, inherited = []) {
  const unquoted = entry.sources.filter((source) => !evidence.some((each) => each.source === source));
  const item = (name, ...value) => [html("dt", {}, name), html("dd", {}, value)];
  const quote = ({ quote: words, source, freshness }) =>
    item("Quote", html("blockquote", { dir: directionOf(words) }, revealed(words)), html("div", { class: "labels" }, html("code", {}, source), badge(freshness)));
  const items = [
    withSources ? [evidence.map(quote), unquoted.map((source) => item(inherited.includes(source) ? "Old text's source" : "Source", html("code", {}, source)))] : [],
    Object.entries(fields).filter(([name]) => name !== "Kind").map(([name, value]) => item(name, revealed(value))),
  ].flat(Infinity);
  return items.length > 0 && html("dl", {}, items);
}

function revealed(text) {
  // Splitting at a group puts what it matched at the odd places.
  return text.split(INVISIBLE).map((part, at) => (at % 2 ? invisibleMark(part) : part));
}

const invisibleMark = (characters) => html("bdi", {}, badge(counted([...characters].length, "invisible character"), "bad"));
