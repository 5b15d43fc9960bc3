// The list beside the search box, with each score taken apart.

import { directionOf } from "./direction.js";
import { html } from "./dom.js";
import { slugName } from "./names.js";
import { badge, counted, kindBadge, titleOf, when } from "./parts.js";
import { entryLink, linkTo } from "./place.js";

const SIGNALS = {
  text: "the words match",
  meaning: "the meaning is close",
  links: "a linked entry matches",
  source: "its source matches",
  phrase: "the words stand together",
  title: "the query names it",
  date: "the date fits",
  degree: "it is well linked",
  recency: "it is recent",
  trust: "a person promoted it",
};

const percent = (share) => `${Math.round(share * 100)}%`;

const MARK_TONES = { "in conflict": "warn", misleading: "warn" };

export function resultItems(facts, isRanked) {
  const best = Math.max(...facts.map((fact) => fact.score));
  return facts.map((fact) => {
    const title = titleOf(fact);
    // Many entries may share a title, and none a slug. That of a passage is a hash, which tells nothing.
    const showsSlug = title !== fact.slug && fact.via !== "source";
    return html("li", {},
      html("a", { href: entryLink(fact.slug), class: "result", "data-slug": fact.slug, "data-key": fact.slug },
        html("strong", { dir: directionOf(title) }, title),
        html("span", { class: "origin" }, showsSlug && slugName(fact.slug), when(fact.updated)),
        html("span", { class: "excerpt", dir: directionOf(fact.body) }, fact.body),
        html("span", { class: "labels" },
          kindBadge(fact.kind),
          fact.trust !== "normal" && badge(fact.trust),
          fact.via && badge(`via ${fact.via}`),
          flags(fact)),
        isRanked && fact.signals && breakdown(fact, best)));
  });
}

// The start of a word matches only from its fourth letter.
export const isUnfinished = (q) => /^\s*[\p{L}\p{N}_]{1,3}$/u.test(q);

export function summary(facts, place, hasMore) {
  const { q, tag } = place;
  const tagged = tag && [" tagged ", html("a", { href: linkTo({ tag: "" }), class: "tag", title: "Drop this filter" }, `#${tag} ×`)];
  if (!facts.length && isUnfinished(q)) return ["Keep typing", tagged];
  if (!facts.length) return [q.trim() ? "Nothing matches" : "No entries", tagged];
  if (q.trim()) return [hasMore && "The best ", counted(facts.length, "result"), tagged];
  const entries = counted(facts.length, "entry", "entries");
  return hasMore ? [`The newest ${entries}`, tagged] : [entries, tagged, ", newest first"];
}

function flags({ freshness, suspect, marks, warnings }) {
  const badges = marks.map((mark) => badge(mark, MARK_TONES[mark]));
  if (suspect) return [badges, badge("suspect", "warn")];
  if (freshness === "stale" || freshness === "orphaned") return [badges, badge(freshness)];
  if (badges.length || !warnings.length) return badges;
  return badge(counted(warnings.length, "warning"), "warn");
}

function breakdown({ score, signals }, best) {
  const shares = Object.entries(signals).filter(([, share]) => share >= 0.005).sort((a, b) => b[1] - a[1]);
  const piece = ([name, share]) => html("i", { "data-signal": name, style: { width: percent((share * score) / best) } });
  const key = ([name, share]) => html("span", { "data-signal": name, title: SIGNALS[name] }, `${name} ${percent(share)}`);
  return html("span", { class: "breakdown" },
    html("span", { class: "bar", "aria-hidden": "true" }, shares.map(piece)),
    html("span", { class: "score", title: "Score" }, score.toFixed(2)),
    html("span", { class: "signals" }, shares.map(key)));
}
