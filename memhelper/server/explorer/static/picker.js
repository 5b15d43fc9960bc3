// The box that shows the scope and finds another. The server does the finding, as there may be thousands.

import { byId, fill, html } from "./dom.js";
import { counted, number } from "./parts.js";
import { go, WHOLE_LIST } from "./place.js";
import { ask, newestOnly } from "./server.js";

const TYPING_PAUSE = 90;

const [box, size, menu, options, note] = ["scope", "scope-size", "scope-menu", "scope-options", "scope-note"].map(byId);
const forOffers = newestOnly();
let current = ""; // the name of the page's scope
let offered = [];
let active = -1;
let typing = null; // the timer of a search that has yet to start
let searching = Promise.resolve();

export const scopeName = (scope) => scope || "Global store";

export function showScope(scope, entries) {
  current = scopeName(scope);
  size.textContent = entries === undefined ? "" : number(entries);
  if (menu.hidden) box.value = current;
}

export function clearPicker() {
  current = "";
  size.textContent = "";
  close();
}

function open(typed) {
  clearTimeout(typing);
  typing = null;
  setOpen(true);
  const loading = ask("scopes", { query: typed });
  searching = forOffers(loading, (answer) => offer(answer, typed)).catch((error) => fill(note, error.message));
}

function setOpen(isOpen) {
  menu.hidden = !isOpen;
  box.ariaExpanded = String(isOpen);
}

function close() {
  clearTimeout(typing);
  typing = null;
  setOpen(false);
  offered = [];
  fill(options);
  fill(note);
  activate(-1);
  box.value = current;
}

function offer({ scopes, matching }, typed) {
  if (menu.hidden) return;
  offered = scopes;
  fill(options, scopes.map(({ scope, entries }, at) =>
    html("li", { role: "option", id: `scope-option-${at}`, click: () => choose(at) },
      html("bdi", {}, scopeName(scope)), " ",
      html("span", { class: "quiet" }, counted(entries, "entry", "entries")))));
  options.hidden = !scopes.length;
  fill(note, noteOn(scopes.length, matching, typed));
  // A scope that is merely like the typed one must be chosen on purpose.
  if (typed) activate(matching ? 0 : -1);
  else activate(scopes.findIndex(({ scope }) => scopeName(scope) === current));
}

function noteOn(shown, matching, typed) {
  if (!matching) return `There is no scope “${typed}”.${shown ? " These are like it." : ""}`;
  return matching > shown && `${shown} of ${counted(matching, "scope")}. Type to find another.`;
}

function activate(at) {
  active = at;
  [...options.children].forEach((option, place) => (option.ariaSelected = String(place === at)));
  const option = options.children[at];
  option?.scrollIntoView({ block: "nearest" });
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

function choose(at) {
  const { scope } = offered[at];
  current = scopeName(scope);
  close();
  box.select();
  go({ ...WHOLE_LIST, scope: scope ?? "" });
}

// Enter may come before the answer to what was typed.
async function chooseActive() {
  if (typing !== null) open(box.value);
  await searching;
  if (active >= 0) choose(active);
}

box.addEventListener("focus", () => box.select());
box.addEventListener("click", () => {
  if (!menu.hidden) return;
  box.select();
  open("");
});
box.addEventListener("input", () => {
  setOpen(true);
  clearTimeout(typing);
  typing = setTimeout(() => open(box.value), TYPING_PAUSE);
});
box.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (menu.hidden) open("");
    else if (offered[active + step]) activate(active + step);
  } else if (event.key === "Enter") {
    chooseActive();
  } else if (event.key === "Escape") {
    close();
  }
});
box.addEventListener("blur", close);
menu.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus, and so the menu stays
