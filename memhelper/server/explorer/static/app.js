// Keeps the page in step with its address, and with the store.

import { tokenForm, useKeyboard, useTheme } from "./controls.js";
import { byId, fill, html } from "./dom.js";
import { showFilters } from "./filters.js";
import { keepLooking } from "./live.js";
import { clearList, focusResult, outdateList } from "./memories.js";
import { PAGES } from "./pages.js";
import { notice, updateTimes } from "./parts.js";
import { clearPicker, scopeName, showScope } from "./picker.js";
import { here, linkTo, scopeLink } from "./place.js";
import { redraw } from "./redraw.js";
import { rememberScrolling, resumeScrolling, stepName } from "./scrolling.js";
import { ask, newestOnly, TokenNeeded } from "./server.js";
import { token } from "./token.js";

const MAX_COUNTED = 2000; // a page's count may read every entry, so a larger scope waits until that page is opened

const [content, query, offline] = ["content", "query", "offline"].map(byId);
const forContent = newestOnly();
let firstScope = null; // where the page starts; null until the server has let us in
let loaded = {}; // the scope whose checksum and contents were last asked for, and a promise of them
let drawn = {}; // the step in the history, and the place and the data, that the content shows
let isBehind = false; // the content is older than the store: a request failed, or the reader was in the way
let isArriving = true; // the reader has gone somewhere that is not drawn yet

const pageAt = (place) => PAGES.find(({ path }) => path === place.page) ?? PAGES[0];

async function show() {
  try {
    if (firstScope === null) await enter();
    if (here().scope === null) history.replaceState(history.state, "", linkTo({ scope: firstScope }));
    const place = here();
    rememberScrolling();
    showFrame(place);
    await forContent(load(place), draw);
    offline.hidden = true;
  } catch (error) {
    showFailure(error);
  }
}

function showAnew() {
  isArriving = true;
  return show();
}

function reload() {
  loaded = {};
  outdateList();
  return show();
}

async function enter() {
  const answer = await ask("scopes");
  firstScope = answer.scopes[0]?.scope ?? "";
  Object.assign(byId("sign-out"), { hidden: !token.get(), title: `Signed in as ${answer.token}` });
}

function showFrame(place) {
  const page = pageAt(place);
  document.body.dataset.view = page.path ? "page" : place.entry ? "entry" : "list";
  if (query.value !== place.q) query.value = place.q;
  byId("brand").href = scopeLink(place.scope);
  PAGES.forEach((each, at) => {
    const link = byId("pages").children[at];
    link.href = linkTo({ page: each.path, entry: "" });
    link.ariaCurrent = each === page ? "page" : null;
  });
}

async function load(place) {
  const page = pageAt(place);
  const { contents } = await loadScope(place).catch((error) => {
    if (!page.spansScopes) throw error;
    return {};
  });
  if (contents && place.scope === here().scope) showFilters(here(), contents);
  if (!page.spansScopes && !contents.isKnown) {
    clearList();
    const view = () => unknownScope(place.scope, contents.similar);
    return { place, data: contents, title: "No such scope", view, isFailure: true };
  }
  const data = await page.load(place);
  return { place, data, title: page.title?.(data) || page.label, view: () => page.view(data, place) };
}

function loadScope(place) {
  if (loaded.scope === place.scope) return loaded.answers;
  if (drawn.place?.scope !== place.scope) {
    showScope(place.scope);
    for (const count of byId("pages").querySelectorAll(".count")) count.hidden = true;
  }
  outdateList();
  loaded = { scope: place.scope, answers: askAboutScope(place) };
  return loaded.answers;
}

// The checksum comes first, so that a change during any later request is noticed at the next look.
async function askAboutScope(place) {
  const scope = place.scope || null;
  const checksum = await ask("checksum", { scope });
  const contents = await ask("contents", { scope });
  if (place.scope === here().scope) showScope(place.scope, contents.entries);
  PAGES.forEach((page, at) => {
    const isAffordable = contents.entries <= MAX_COUNTED || page === pageAt(place);
    if (page.count) showCount(byId("pages").children[at].lastChild, isAffordable && page.count(place), place);
  });
  return { checksum, contents };
}

async function showCount(badge, counting, place) {
  const count = await Promise.resolve(counting).catch(() => 0); // a failure shows on the counted page itself
  if (place.scope === here().scope) Object.assign(badge, { hidden: !count, textContent: count || "" });
}

function unknownScope(scope, similar) {
  const links = similar.map((each, at) => [at > 0 && " or ", html("a", { href: scopeLink(each) }, html("bdi", {}, scopeName(each)))]);
  return notice("No such scope",
    html("p", { role: "alert" }, "Nothing is stored under “", html("bdi", {}, scope), "”. A scope must be spelled exactly."),
    html("p", {}, links.length ? ["Did you mean ", links, "?"] : "The box at the top finds the ones there are."));
}

function draw({ place, data, title, view, isFailure = false }) {
  document.body.classList.toggle("failed", isFailure);
  const state = JSON.stringify([place, data]);
  const step = stepName();
  isBehind = false;
  if (isArriving) {
    arrive(view(), place, step);
  } else if (state !== drawn.state) {
    isBehind = !redraw(content, view());
    if (isBehind) return;
    if (step !== drawn.step) resumeScrolling(content, step); // typing a search has led here
  }
  document.title = `${title} · memhelper`;
  drawn = { step, place, state };
}

function arrive(view, place, step) {
  isArriving = false;
  fill(content, view);
  // On a phone, the list may just have taken the place of an entry.
  if (!content.offsetParent && drawn.place?.entry) focusResult(drawn.place.entry);
  const isChoosing = document.activeElement.matches("#query, #scope, #filters *") && document.activeElement.offsetParent;
  if (drawn.step && !isChoosing) content.focus({ preventScroll: true });
  if (!resumeScrolling(content, step)) pageAt(place).arrive?.(place);
}

function showFailure(error) {
  if (error instanceof TokenNeeded) {
    askForToken();
  } else if (error.isPassing && !isArriving) {
    // What is on the page is worth more than an error.
    Object.assign(offline, { hidden: false, textContent: `This may be out of date. ${error.message}` });
    isBehind = true;
  } else {
    if (drawn.place?.scope !== here().scope && error.status === 403) clearList();
    const view = () => [
      here().entry && html("a", { class: "back", href: linkTo({ entry: "" }) }, "← Results"),
      notice("That cannot be shown", html("p", { role: "alert" }, error.message)),
    ];
    draw({ place: here(), data: error.message, title: "Not shown", view, isFailure: true });
    isBehind ||= Boolean(error.isPassing);
  }
}

function askForToken() {
  const wasRefused = Boolean(token.get());
  if (document.body.dataset.view === "locked" && !wasRefused) return; // several requests were refused at once
  token.forget();
  firstScope = null;
  loaded = {};
  offline.hidden = true;
  clearList();
  clearPicker();
  for (const menu of byId("filters").children) fill(menu);
  document.body.dataset.view = "locked";
  document.title = "Token · memhelper";
  fill(content, tokenForm(wasRefused, showAnew)).querySelector("input").focus();
}

async function lookForChanges(isSlowBeat) {
  if (document.body.dataset.view === "locked") return;
  const place = here();
  if (isSlowBeat) updateTimes();
  if (isSlowBeat || isBehind) return reload();
  try {
    const [before, now] = await Promise.all([loaded.answers, ask("checksum", { scope: place.scope || null })]);
    if (now !== before?.checksum) return reload();
  } catch (error) {
    if (error.isPassing || error instanceof TokenNeeded) return showFailure(error);
  }
  if (pageAt(place).changesByItself) await show();
}

fill(byId("pages"), PAGES.map(({ label }) => html("a", {}, label, html("span", { class: "count", hidden: true }))));
byId("sign-out").addEventListener("click", () => {
  token.forget();
  location.replace(location.pathname);
});
addEventListener("hashchange", showAnew);
addEventListener("adjust", show);
addEventListener("refresh", reload);
addEventListener("token-changed", () => {
  firstScope = null;
  isArriving ||= document.body.dataset.view === "locked";
  reload();
});
useKeyboard();
useTheme();
keepLooking(lookForChanges);
show();
