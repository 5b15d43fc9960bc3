// What waits for a person. The page only reads, so each decision is a command to copy.

import { html } from "./dom.js";
import { command, kindBadge, notice, section, titleOf, warnings } from "./parts.js";
import { entryLink } from "./place.js";
import { ask } from "./server.js";

const SORTS = [
  ["candidates", "Candidates", "Hidden from agents until you approve them."],
  ["conflicts", "Conflicts", "Agents get both sides, each with a warning."],
  ["stale", "Stale", "A change to the code or the words that these rest on has probably made them wrong."],
  ["misleading", "Misleading", "Someone who relied on these said that they misled."],
];

export const reviewPage = {
  path: "review",
  label: "Review",
  load: ({ scope }) => ask("review", { scope: scope || null }),
  view: reviewView,
  count: async ({ scope }) => (await ask("review", { scope: scope || null })).total,
};

function reviewView(queue) {
  if (!queue.total) return notice("Nothing needs review", html("p", {}, "This scope has no candidates, conflicts, or suspect or misleading entries."));
  const shown = SORTS.reduce((sum, [key]) => sum + queue[key].length, 0);
  return html("article", {},
    html("h1", {}, "Needs review"),
    html("p", { class: "quiet" },
      shown < queue.total && `These are ${shown} of ${queue.total}. `,
      "Run a command below, or walk through them all with ", html("code", {}, queue.command), "."),
    SORTS.filter(([key]) => queue[key].length).map(([key, title, why]) =>
      section(title, html("p", { class: "quiet" }, why), queue[key].map((item) => card(item, key === "stale" || key === "misleading")))));
}

function card({ entries, commands }, withWarnings) {
  const side = (entry) =>
    html("div", {},
      html("div", { class: "labels" }, html("a", { href: entryLink(entry.slug) }, html("strong", {}, titleOf(entry))), kindBadge(entry.kind)),
      html("p", {}, entry.body),
      withWarnings && warnings(entry.warnings));
  return html("div", { class: "card" },
    html("div", { class: "columns" }, entries.map(side)),
    Object.entries(commands).map(([label, line]) => command(label, line)));
}
