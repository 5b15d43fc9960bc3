// What waits for a person. With the right token they decide here, and otherwise they copy a command.

import { cardContent } from "./cards.js";
import { actionOf, choiceButtons } from "./choices.js";
import { complain, isShortcut } from "./deciding.js";
import { html } from "./dom.js";
import { command, notice, number, section, titleOf } from "./parts.js";
import { adjust } from "./place.js";
import { ask } from "./server.js";

const SORTS = [
  ["candidates", "Candidates", "Hidden from agents until you approve them."],
  ["conflicts", "Conflicts", "Agents get both sides, each with a warning."],
  ["stale", "Stale", "A change to the code or the words that these rest on has probably made them wrong."],
  ["misleading", "Misleading", "Someone who relied on these said that they misled."],
  ["unshared", "Personal", "Only you have these. Sharing puts the text in the team's folder, without its quotes. It has no undo."],
];
const KEEPING_THE_CARD = ["demote", "edit", "reanchor"]; // after these it may still need a decision
const PAGE_SIZE = 20;
const MAX_SHOWN = 1000;
const READING_TIME = 1500; // for this long after a card has changed by itself, a decision was meant for the old one

const versions = new Map(); // by the key of each card: what it last showed, and when that changed

export const reviewPage = {
  path: "review",
  label: "Review",
  load: (place) => ask("review", { scope: place.scope || null, limit: limitAt(place) }),
  view,
  count: async ({ scope }) => (await ask("waiting", { scope: scope || null })).total,
};

const limitAt = (place) => Math.min(Math.max(Number.parseInt(place.cards, 10) || 0, PAGE_SIZE), MAX_SHOWN);

function view(queue, place) {
  const sorts = SORTS.filter(([sort]) => queue.totals[sort] > 0);
  if (sorts.length === 0) {
    return notice("Nothing needs review", html("p", {}, "This scope has no candidates, conflicts, or suspect or misleading entries."));
  }
  return html("article", { class: "review" },
    html("h1", {}, "Needs review"),
    html("div", { class: "labels spread overview" },
      html("div", { class: "labels" }, sorts.map(([sort, title]) => jumpButton(title, queue.totals[sort]))),
      queue.may_review && html("span", { class: "keys quiet" }, key("j"), key("k"), " move between cards ", key("u"), " undoes")),
    !queue.may_review && html("div", { class: "read-only" },
      html("p", {}, "This page only reads. To decide in it, start the server with --open, or sign in with a token made with --allow-review."),
      command("In the browser", queue.commands.serve),
      command("In a terminal", queue.commands.review)),
    sorts.map(([sort, title, why]) => section(title,
      html("p", { class: "quiet" }, why),
      queue[sort].map((card) => cardView(card, sort, queue.may_review)),
      queue[sort].length < queue.totals[sort] && more(queue[sort].length, queue.totals[sort], limitAt(place)))));
}

const key = (letter) => html("kbd", {}, letter);

function jumpButton(title, total) {
  const click = () => focusOn(document.querySelector(`section[aria-label="${title}"] .review-card`));
  return html("button", { type: "button", click }, `${title} `, html("span", { class: "count" }, number(total)));
}

function more(shown, total, limit) {
  return html("p", { class: "labels quiet" },
    `These are ${number(shown)} of ${number(total)}. The others move up as these are settled.`,
    limit < MAX_SHOWN && html("button", { type: "button", click: () => adjust({ cards: String(limit * 3) }) }, "Show more"));
}

function cardView(card, sort, mayReview) {
  const entries = card.sides.map((side) => side.entry);
  const name = JSON.stringify([sort, ...entries.map(({ scope, slug }) => [scope, slug])]);
  const version = noteVersion(name, card);
  const mayAct = () => {
    if (performance.now() - version.changedAt > READING_TIME) return true;
    complain("This card changed a moment ago. Read it again before you decide.");
    return false;
  };
  const done = ({ action }) => {
    versions.delete(name);
    if (!KEEPING_THE_CARD.includes(action)) moveOnFrom(name);
  };
  const label = entries.map(titleOf).join(" or ");
  return html("div", { class: "card review-card", role: "group", "aria-label": label, tabindex: -1, "data-key": name },
    cardContent(card, sort),
    html("footer", {},
      mayReview ? choiceButtons(card, { mayAct, done }) : commands(card),
      card.refusals.map((reason) => html("p", { class: "quiet" }, reason))));
}

function noteVersion(name, card) {
  const shows = JSON.stringify(card.choices.map((choice) => choice.decision));
  const earlier = versions.get(name);
  if (earlier?.shows !== shows) versions.set(name, { shows, changedAt: earlier ? performance.now() : -Infinity });
  return versions.get(name);
}

const commands = (card) =>
  card.choices.filter((choice) => choice.command).map((choice) => command(actionOf(choice.decision, card).label, choice.command));

const allCards = () => [...document.querySelectorAll(".review-card")];

// Gives the focus to the next card, which the redraw then moves up to where the settled one begins.
function moveOnFrom(name) {
  const cards = allCards();
  const at = cards.findIndex((card) => card.dataset.key === name);
  if (!cards[at]?.contains(document.activeElement)) return;
  if (cards[at].getBoundingClientRect().top < 100) cards[at].scrollIntoView();
  (cards[at + 1] ?? cards[at - 1])?.focus({ preventScroll: true });
}

function focusOn(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.8 ? "start" : "nearest" });
}

addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[event.key];
  if (!step || !isShortcut(event)) return;
  const cards = allCards();
  const at = cards.indexOf(event.target.closest(".review-card"));
  focusOn(at < 0 ? cards.find((card) => card.getBoundingClientRect().bottom > 100) : cards[at + step]);
});
