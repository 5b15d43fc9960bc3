// Keeps the page in step with its address.

import { tokenForm, useKeyboard, useTheme } from "./controls.js";
import { byId, fill, html } from "./dom.js";
import { PAGES } from "./pages.js";
import { notice, number } from "./parts.js";
import { go, here, linkTo } from "./place.js";
import { redraw } from "./redraw.js";
import { ask, newestOnly, token, TokenNeeded } from "./server.js";

const [content, query, picker] = ["content", "query", "scope"].map(byId);
const forContent = newestOnly();
let scopes = null;
let drawn; // the place and the data that the content shows

async function show({ isNavigation = false } = {}) {
  try {
    if (!scopes) await loadScopes();
    if (here().scope === null) history.replaceState(null, "", linkTo({ scope: scopes[0]?.scope ?? "" }));
    const place = here();
    const page = PAGES.find(({ path }) => path === place.page) ?? PAGES[0];
    showFrame(page, place);
    await forContent(page.load(place), (data) => {
      const state = JSON.stringify([place, data]);
      if (state === drawn && !isNavigation) return;
      if (showContent(page.title?.(data) || page.label, page.view(data, place), isNavigation)) drawn = state;
    });
  } catch (error) {
    drawn = null;
    if (error instanceof TokenNeeded) askForToken();
    else showContent("Not shown", notice("That cannot be shown", html("p", { role: "alert" }, error.message)), isNavigation);
  }
}

async function loadScopes() {
  const answer = await ask("scopes");
  scopes = answer.scopes;
  Object.assign(byId("sign-out"), { hidden: !answer.token, title: `Signed in as ${answer.token}` });
  fill(picker, scopes.map(({ scope, entries }) => html("option", { value: scope ?? "" }, `${scope ?? "Global store"} · ${number(entries)}`)));
}

function showFrame(page, place) {
  document.body.dataset.view = page.path ? "page" : place.entry ? "entry" : "list";
  if (query.value !== place.q) query.value = place.q;
  picker.value = place.scope;
  PAGES.forEach((each, at) => {
    const link = byId("pages").children[at];
    link.href = linkTo({ page: each.path, entry: "" });
    link.ariaCurrent = each === page ? "page" : null;
    // A failure here shows on the page itself.
    each.count?.(place).then((count) => Object.assign(link.lastChild, { hidden: !count, textContent: count }), () => {});
  });
}

function showContent(title, view, isNavigation) {
  document.title = `${title} · memhelper`;
  if (!isNavigation) return redraw(content, view);
  const isInFinder = byId("finder").contains(document.activeElement) && query.offsetParent;
  fill(content, view).scrollTop = 0;
  if (!isInFinder && document.activeElement !== picker) content.focus({ preventScroll: true });
  return true;
}

function askForToken() {
  const wasRefused = Boolean(token.get());
  token.forget();
  scopes = null;
  for (const id of ["results", "found", "scope"]) fill(byId(id));
  document.body.dataset.view = "locked";
  showContent("Token", tokenForm(wasRefused, () => show({ isNavigation: true })), true);
  content.querySelector("input").focus();
}

fill(byId("pages"), PAGES.map(({ label }) => html("a", {}, label, html("span", { class: "count", hidden: true }))));
picker.addEventListener("change", () => go({ scope: picker.value, tag: "", entry: "" }));
byId("sign-out").addEventListener("click", () => {
  token.forget();
  location.replace(location.pathname);
});
addEventListener("hashchange", () => show({ isNavigation: true }));
addEventListener("refresh", () => show());
useKeyboard();
useTheme();
show();
