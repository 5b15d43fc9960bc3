// The search column, and the entry beside it.

import { withOffer } from "./choices.js";
import { byId, fill, html } from "./dom.js";
import { entryView } from "./entry.js";
import { findFragment } from "./markdown.js";
import { command, notice, titleOf } from "./parts.js";
import { adjust, entryLink, FILTERS, here, linkTo, WHOLE_LIST } from "./place.js";
import { redraw } from "./redraw.js";
import { isUnfinished, resultItems, summary } from "./results.js";
import { resumeScrolling } from "./scrolling.js";
import { ask, newestOnly } from "./server.js";

const PAGE_SIZE = 30;
const MAX_LISTED = 10000;
const TYPING_PAUSE = 90;

const [query, results, found, content] = ["query", "results", "found", "content"].map(byId);
const forResults = newestOnly();
let asked = {}; // the last request for a list, and a promise of its facts
let listed = {}; // what the list on the page answers, and its facts
let opened = {}; // the entry that was shown for want of a chosen one, and the list that it came from
let typing;

export const memoriesPage = {
  path: "",
  label: "Memories",
  load,
  view,
  title: (shown) => shown && titleOf(shown.entry),
  arrive: goToHeading,
};

// The list is kept while the reader goes from entry to entry, until this is called.
export function outdateList() {
  asked = {};
}

export function clearList() {
  asked = {};
  listed = {};
  fill(results);
  fill(found);
}

export function focusResult(slug) {
  results.querySelector(`[data-slug="${CSS.escape(slug)}"]`)?.focus({ preventScroll: true });
}

async function load(place) {
  const facts = await loadResults(place);
  if (place.entry) return loadEntry(place, place.entry);
  try {
    return await loadEntry(place, entryToOpen(place, facts));
  } catch (error) {
    if (error.status !== 404) throw error;
    outdateList(); // the entry has gone since the list was made
    return loadEntry(place, entryToOpen(place, await loadResults(place)));
  }
}

// Until an entry is chosen, the first is shown. It stays when a change to the store puts another before it.
function entryToOpen(place, facts) {
  const list = listName(place);
  const shown = facts.length || !keepsList(place) ? facts : listed.facts;
  const stays = opened.list === list && shown.some(({ slug }) => slug === opened.slug);
  if (!stays) opened = { list, slug: shown[0]?.slug };
  return opened.slug;
}

async function loadEntry(place, slug) {
  markOpen(slug);
  if (!slug) return null;
  const shown = await ask("entry", { scope: place.scope || null, slug, archived: place.standing === "archived" });
  return withOffer(shown, place.scope);
}

function markOpen(slug) {
  for (const link of results.querySelectorAll("a")) link.ariaCurrent = link.dataset.slug === slug ? "true" : null;
}

function view(shown, place) {
  if (!shown) return nothingFound(place);
  return [html("a", { class: "back", href: linkTo({ entry: "" }) }, "← Results"), entryView(shown)];
}

function goToHeading({ heading }) {
  const prose = content.querySelector(".prose");
  const target = heading && prose && findFragment(prose, heading);
  if (!target) return;
  target.classList.add("target");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

const filterName = (place) => JSON.stringify([place.scope, place.tag, ...FILTERS.map((name) => place[name])]);
const listName = (place) => filterName(place) + place.q;
const keepsList = (place) => isUnfinished(place.q) && listed.filter === filterName(place) && place.standing !== "archived";
const limitOf = (place) => Math.min(Math.max(parseInt(place.limit) || 0, PAGE_SIZE), MAX_LISTED);

function loadResults(place) {
  const request = `${limitOf(place)} ${listName(place)}`;
  if (request === asked.request) {
    // On a phone the list is hidden while an entry is read, and so loses its place.
    if (results.offsetParent && !results.scrollTop) resumeScrolling(results, listed.name);
    return asked.facts;
  }
  const loading = ask("search", {
    scope: place.scope || null,
    query: place.q,
    limit: limitOf(place),
    tags: place.tag ? [place.tag] : [],
    kind: place.kind,
    trust: place.trust,
    doubt: place.doubt,
    standing: place.standing,
  });
  const facts = forResults(loading, (answer) => showResults(answer, place)).then(() => loading, (error) => {
    asked = {};
    if (listed.name !== listName(place)) clearList();
    throw error;
  });
  asked = { request, facts };
  return facts;
}

function showResults(facts, place) {
  const hasMore = facts.length >= limitOf(place);
  const words = fill(html("p"), summary(facts, place, hasMore));
  // A screen reader says these words whenever they are put there.
  if (words.textContent !== found.textContent) fill(found, [...words.childNodes]);
  if (!facts.length && keepsList(place)) return;

  const before = listed;
  listed = { name: listName(place), filter: filterName(place), facts, state: JSON.stringify([limitOf(place), facts]) };
  if (before.name === listed.name && before.state === listed.state) return;
  const items = [resultItems(facts, Boolean(place.q.trim())), hasMore && html("li", {}, more(limitOf(place)))];
  if (before.name !== listed.name) {
    fill(results, items);
    resumeScrolling(results, listed.name);
    return;
  }
  const askedForMore = document.activeElement.matches("#results button") && facts.length > before.facts.length;
  redraw(results, items);
  if (askedForMore) results.querySelectorAll("a")[before.facts.length].focus();
}

function more(limit) {
  if (limit === MAX_LISTED) return html("p", { class: "quiet" }, "The list ends here. Search, or choose a filter.");
  return html("button", { type: "button", click: () => adjust({ limit: Math.min(limit * 3, MAX_LISTED) }) }, "Show more");
}

function nothingFound(place) {
  const isFiltered = place.tag || FILTERS.some((name) => place[name]);
  if (isUnfinished(place.q)) return notice("Keep typing", html("p", {}, "The start of a word matches from its fourth letter."));
  if (isFiltered) return notice("Nothing matches", html("p", {}, html("a", { href: linkTo({ ...WHOLE_LIST, q: place.q }) }, "Drop the filters")));
  if (place.q.trim()) return notice("Nothing matches", html("p", {}, "Try other words, the archive, or another scope."));
  return notice("No memories here yet", html("p", {}, "Choose another scope, or add the first one."), command("Add one", 'memhelper remember "…"'));
}

// The focus goes to the entry, even if that is open already.
function openEntry(slug) {
  content.focus({ preventScroll: true });
  location.hash = entryLink(slug);
}

results.addEventListener("click", (event) => {
  const link = event.target.closest(".result");
  if (!link) return;
  link.href = entryLink(link.dataset.slug); // the address has changed since the list was drawn
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openEntry(link.dataset.slug);
});
content.addEventListener("click", ({ target }) => {
  // A link to the present address raises no event, though the reader may have scrolled away from its heading.
  if (target.closest("a.wiki")?.hash === location.hash) goToHeading(here());
});
query.addEventListener("input", () => {
  const link = linkTo({ q: query.value, limit: "", entry: "" });
  // Typing is one step for the back button, and must not overwrite the entry that was being read.
  history[here().entry ? "pushState" : "replaceState"](null, "", link);
  clearTimeout(typing);
  typing = setTimeout(() => adjust({}), TYPING_PAUSE);
});
query.addEventListener("keydown", async ({ key, isComposing }) => {
  if (key !== "Enter" || isComposing) return;
  clearTimeout(typing);
  const [best] = await loadResults(here()).catch(() => []);
  if (best) openEntry(best.slug);
  else adjust({});
});
