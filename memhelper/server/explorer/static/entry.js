// One entry, and all that speaks for or against it.

import { entryChoices, restoreButton } from "./choices.js";
import { directionOf } from "./direction.js";
import { html } from "./dom.js";
import { graph } from "./graph.js";
import { markdown } from "./markdown.js";
import { badge, kindBadge, section, titleOf, warnings, when } from "./parts.js";
import { entryLink, linkTo } from "./place.js";

export function entryView(shown) {
  const { entry, neighbourhood, lease } = shown;
  return html("article", {},
    heading(entry),
    entryChoices(shown),
    warnings(entry.warnings),
    lease && html("p", { class: "warning" }, `Reserved by ${lease.holder}. The lease ends `, when(lease.until), "."),
    entry.state && currentValue(entry.state),
    html("div", { class: "prose" }, markdown(shown.markdown, entry.slug)),
    neighbourhood.entries.length > 0 && section("Neighbourhood", graph(entry, neighbourhood)),
    entry.via !== "source" && html("div", { class: "columns" },
      listed("Evidence", evidence(shown), "None: a person or an agent wrote it."),
      listed("Backlinks", shown.backlinks.map(backlink), "No entry links here."),
      shown.anchors.length > 0 && listed("Anchors", shown.anchors.map(anchor)),
      listed("History", shown.history.toReversed().map((each) => event(each, restoreButton(shown, each))), "No earlier versions.")));
}

function heading(entry) {
  const tag = (name) => html("a", { class: "tag", href: linkTo({ tag: name, q: "", limit: "", entry: "" }) }, `#${name}`);
  return html("header", {},
    html("div", { class: "labels" },
      kindBadge(entry.kind),
      entry.via === "source" && badge("passage of a source"),
      badge(entry.status),
      entry.marks?.map((mark) => badge(mark)),
      entry.trust !== "normal" && badge(entry.trust),
      entry.pinned && badge("pinned"),
      badge(entry.freshness === "unknown" ? "freshness unknown" : entry.freshness),
      entry.valid_until && badge(`valid until ${entry.valid_until}`)),
    html("h1", { dir: directionOf(titleOf(entry)) }, titleOf(entry)),
    html("p", { class: "labels quiet" }, html("code", {}, entry.path), html("span", {}, "updated ", when(entry.updated)), entry.tags.map(tag)));
}

const currentValue = ({ subject, attribute, value, unit }) =>
  html("p", { class: "card figure" }, html("span", {}, `Current ${attribute} of ${subject}`), html("strong", {}, `${value} ${unit ?? ""}`));

const listed = (title, items, ifNone) =>
  section(title, items.length ? html("ul", { class: "rows" }, items) : html("p", { class: "quiet" }, ifNone));

const checked = (name, freshness) => html("div", { class: "labels spread" }, html("code", {}, name), badge(freshness));

function evidence({ evidence: quotes, entry }) {
  const unquoted = entry.sources.filter((source) => !quotes.some((each) => each.source === source));
  return [
    ...quotes.map(({ quote, source, freshness }) => html("li", {}, html("blockquote", { dir: directionOf(quote) }, quote), checked(source, freshness))),
    ...unquoted.map((source) => html("li", {}, checked(source))),
  ];
}

const anchor = ({ path, symbol, freshness }) => html("li", {}, checked(symbol ? `${path}::${symbol}` : path, freshness));

const backlink = ({ slug, type, description }) =>
  html("li", {},
    html("div", { class: "labels spread" }, html("a", { href: entryLink(slug) }, slug), badge(type)),
    html("div", { class: "quiet", dir: directionOf(description) }, description));

const event = ({ at, event: what, reason, revision }, button) =>
  html("li", {},
    html("div", { class: "labels spread" }, html("span", {}, html("strong", {}, what), " ", when(at)), revision && html("span", { class: "labels" }, html("code", { title: "The version in the archive" }, revision), button)),
    html("div", { class: "quiet", dir: directionOf(reason) }, reason));
