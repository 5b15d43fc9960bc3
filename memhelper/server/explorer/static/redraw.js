// Replaces content under a reader's hands, without taking their focus, scroll or typing.
//
//   data-key="name"    Names an element across redraws, so that the focus finds it, or what is inside it, again.
//   data-keep="name"   The old element stays in the place of the new one, with all that was typed into it.
//   data-busy          While such an element is there, nothing is redrawn.

import { fill, html } from "./dom.js";

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

// Returns false, and changes nothing, if the reader would lose something.
export function redraw(container, view) {
  const fresh = fill(html("div"), view);
  const pairs = keptPairs(container, fresh);
  if (isInUse(container, pairs.map(({ old }) => old))) return false;

  const focused = document.activeElement;
  const hadFocus = focused !== container && container.contains(focused);
  const focusedName = hadFocus && namesIn(container, FOCUSABLE).get(focused);
  const states = statesIn(container);
  const { scrollTop } = container;
  const topmost = topmostKeyed(container);

  for (const { old, placeholder } of pairs) placeholder.replaceWith(old);
  fill(container, [...fresh.childNodes]);

  restoreStates(container, states);
  container.scrollTop = scrollTop;
  if (scrollTop > 0 && topmost) holdInPlace(container, topmost);
  if (hadFocus) {
    const again = [...namesIn(container, FOCUSABLE)].find(([node, name]) => node === focused || name === focusedName);
    (again?.[0] ?? container).focus({ preventScroll: true });
  }
  return true;
}

function topmostKeyed(container) {
  const edge = container.getBoundingClientRect().top;
  const node = [...container.querySelectorAll("[data-key]")].find((each) => each.getBoundingClientRect().top >= edge);
  return node && { key: node.dataset.key, top: node.getBoundingClientRect().top };
}

// Rows that came or went further up must not move the one that is being read.
function holdInPlace(container, { key, top }) {
  const node = container.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const shift = node ? node.getBoundingClientRect().top - top : 0;
  // A row that has itself moved far away, as an edited one does, is not followed.
  if (Math.abs(shift) < container.clientHeight) container.scrollTop += shift;
}

function keptPairs(container, fresh) {
  const placeholders = new Map([...fresh.querySelectorAll("[data-keep]")].map((node) => [node.dataset.keep, node]));
  return [...container.querySelectorAll("[data-keep]")]
    .map((old) => ({ old, placeholder: placeholders.get(old.dataset.keep) }))
    .filter(({ placeholder }) => placeholder);
}

function isInUse(container, kept) {
  const wouldBeLost = (field) => field.value !== field.defaultValue && !kept.some((node) => node.contains(field));
  const fields = [...container.querySelectorAll("textarea, input:not([type=checkbox], [type=radio])")];
  return fields.some(wouldBeLost) || container.querySelector("[data-busy], dialog[open]") !== null;
}

// Names each element by what it is and says, and not by its position, which an added row would shift.
function namesIn(container, selector) {
  const names = new Map();
  const counts = new Map();
  for (const node of container.querySelectorAll(selector)) {
    const key = node.closest("[data-key]")?.dataset.key;
    const words = node.hasAttribute("data-key") ? "" : wordsOf(node);
    const name = JSON.stringify([key, node.tagName, words]);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    names.set(node, `${name} ${counts.get(name)}`);
  }
  return names;
}

function wordsOf(node) {
  const named = node.querySelector(":scope > summary") ?? node;
  return node.getAttribute("aria-label") ?? named.textContent.slice(0, 80);
}

const STATEFUL = "details, pre, table, textarea, [tabindex]";

function statesIn(container) {
  const states = new Map();
  for (const [node, name] of namesIn(container, STATEFUL)) {
    states.set(name, { open: node.open, left: node.scrollLeft, top: node.scrollTop });
  }
  return states;
}

function restoreStates(container, states) {
  for (const [node, name] of namesIn(container, STATEFUL)) {
    const state = states.get(name);
    if (!state) continue;
    if (node.tagName === "DETAILS") node.open = state.open;
    if (state.left || state.top) node.scrollTo(state.left, state.top);
  }
}
