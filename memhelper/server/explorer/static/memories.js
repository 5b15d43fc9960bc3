// The search column, and the entry beside it.

import { byId, fill, html } from "./dom.js";
import { entryView } from "./entry.js";
import { command, notice, titleOf } from "./parts.js";
import { entryLink, here, linkTo, refresh } from "./place.js";
import { isUnfinished, resultItems, summary } from "./results.js";
import { ask, newestOnly } from "./server.js";

const PAGE_SIZE = 30;
const TYPING_PAUSE = 90;

const query = byId("query");
const forResults = newestOnly();
let listed = {}; // the question that the list answers, and a promise of its facts
let typing;
let filled; // the scope and tag of the list on the page

export const memoriesPage = {
  path: "",
  label: "Memories",
  load,
  view,
  title: (shown) => shown && titleOf(shown.entry),
};

// Until an entry is chosen, the best result is shown.
async function load(place) {
  const facts = await loadResults(place);
  const kept = keepsList(place) && byId("results").querySelector("a")?.dataset.slug;
  const slug = place.entry || facts[0]?.slug || kept;
  for (const link of byId("results").querySelectorAll("a")) link.ariaCurrent = link.dataset.slug === slug ? "true" : null;
  return slug ? ask("entry", { scope: place.scope || null, slug }) : null;
}

function view(shown, place) {
  if (!shown) return nothingFound(place);
  return [html("a", { class: "back", href: linkTo({ entry: "" }) }, "← Results"), entryView(shown)];
}

const keepsList = ({ q, scope, tag }) => isUnfinished(q) && filled === JSON.stringify([scope, tag]);

function loadResults(place, wanted) {
  const question = JSON.stringify([place.scope, place.q, place.tag]);
  if (question === listed.question && !wanted) return listed.facts;
  const limit = wanted ?? PAGE_SIZE;
  const loading = ask("search", { scope: place.scope || null, query: place.q, tags: place.tag ? [place.tag] : [], limit });
  const facts = forResults(loading, (found) => {
    const more = html("button", { type: "button", click: () => loadResults(here(), limit * 3) }, "Show more");
    fill(byId("found"), summary(found, place));
    if (!found.length && keepsList(place)) return;
    filled = JSON.stringify([place.scope, place.tag]);
    fill(byId("results"), resultItems(found, Boolean(place.q.trim())), found.length >= limit && html("li", {}, more));
    if (wanted) byId("results").querySelectorAll("a")[limit / 3 - 1]?.focus();
    else byId("results").scrollTop = 0;
  }).then(() => loading, (error) => {
    fill(byId("results"));
    fill(byId("found"), error.message);
    listed = {};
    throw error;
  });
  listed = { question, facts };
  return facts;
}

function nothingFound({ q, tag }) {
  if (isUnfinished(q)) return notice("Keep typing", html("p", {}, "The start of a word matches from its fourth letter."));
  if (q.trim() || tag) return notice("Nothing matches", html("p", {}, "Try other words, or another scope."));
  return notice("No memories here yet", html("p", {}, "Choose another scope, or add the first one."), command("Add one", 'memhelper remember "…"'));
}

query.addEventListener("input", () => {
  const link = linkTo({ q: query.value, entry: "" });
  // Typing is one step for the back button, and must not overwrite the entry that was being read.
  history[here().entry ? "pushState" : "replaceState"](null, "", link);
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_PAUSE);
});
query.addEventListener("keydown", async ({ key, isComposing }) => {
  if (key !== "Enter" || isComposing) return;
  const [best] = await loadResults(here()).catch(() => []);
  if (best) location.hash = entryLink(best.slug);
});
