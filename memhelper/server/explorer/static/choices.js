// The buttons for what the server says may be decided, on a card and on an entry.

import { bare, complain, decide, isShortcut, keyButton, tell } from "./deciding.js";
import { editDialog, reanchorDialog } from "./dialogs.js";
import { html } from "./dom.js";
import { here, linkTo } from "./place.js";
import { ask } from "./server.js";
import { token } from "./token.js";

const ACTIONS = {
  approve: { label: "Approve", key: "a", class: "primary" },
  promote: { label: "Promote", key: "p", title: "Makes it binding, so that no agent can change it" },
  demote: { label: "Demote", key: "d" },
  reject: { label: "Reject", key: "r", class: "removes" },
  keep_both: { label: "Keep both", key: "b", title: "They do not conflict" },
  confirm: { label: "Confirm", key: "c", class: "primary", title: "It still holds" },
  reanchor: { label: "Re-anchor", key: "n", dialog: reanchorDialog },
  edit: { label: "Edit", key: "e", dialog: editDialog },
  forget: { label: "Forget", key: "f", class: "removes", title: "Moves it to the archive" },
  share: { label: "Share with the team", key: "s", class: "primary" },
  keep_personal: { label: "Keep it mine", key: "m" },
};

export function actionOf(decision, card) {
  const isFirst = bare(decision.slug) === bare(card.sides[0].entry.slug);
  if (decision.action === "keep") return isFirst ? { label: "Keep the first", key: "1" } : { label: "Keep the second", key: "2" };
  if (decision.action === "demote" && card.sides.length > 1) return { label: isFirst ? "Demote the first" : "Demote the second", key: "d" };
  return ACTIONS[decision.action];
}

// `hooks.mayAct` can hold a decision back, and `hooks.done` runs once one is applied.
export function choiceButtons(card, hooks = {}) {
  const { scope } = here();
  const group = html("div", { class: "choices", role: "group", "aria-label": "Decisions" });
  for (const { decision } of card.choices) {
    const { label, key, dialog, ...attributes } = actionOf(decision, card);
    const click = (event) => {
      if (event.detail > 1) return; // the second half of a double click may land on the next card
      if (dialog) dialog(decision, card.sides[0], scope, () => hooks.done?.(decision));
      else if (hooks.mayAct?.() ?? true) apply(group, decision, scope, hooks.done);
    };
    group.append(keyButton(label, key, { ...attributes, "aria-haspopup": dialog && "dialog", click }));
  }
  return group;
}

async function apply(control, decision, scope, done) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await decide(decision, scope);
    done?.(decision);
  } catch (error) {
    complain(`Not done. ${error.message}`);
  } finally {
    control.ariaBusy = null;
  }
}

// Adds `offer` to an entry's page: what the reader may do with it. Without a token that is nothing.
export async function withOffer(shown, scope) {
  if (!token.get() || shown.entry.via === "source") return shown;
  return { ...shown, offer: await ask("choices", { scope: scope || null, slug: shown.entry.slug }) };
}

const isArchived = (entry) => entry.marks?.includes("archived");

export function entryChoices(shown) {
  const { entry, offer } = shown;
  if (!offer?.may_review) return null;
  if (isArchived(entry)) {
    const restore = keyButton("Restore", "r", { class: "primary", click: restoring(shown, entry.revision) });
    return html("div", { class: "entry-choices" }, restore);
  }
  if (offer.card?.sides[0].entry.revision !== entry.revision) return null; // it changed between the two answers
  // With the key, the focus does not pass to the same button of an entry that takes this one's place.
  return html("div", { class: "entry-choices", "data-key": entry.slug },
    choiceButtons(offer.card),
    entry.trust === "candidate" && html("p", {}, html("a", { href: linkTo({ page: "review", entry: "" }) }, "Approve it on the Review page"), ", which shows what it would replace."),
    offer.card.refusals.map((reason) => html("p", { class: "quiet" }, reason)));
}

// For an event in the entry's history.
export function restoreButton(shown, { slug, revision }) {
  if (!shown.offer?.may_review || !revision || slug !== shown.entry.slug || revision === shown.entry.revision) return null;
  return html("button", { type: "button", class: "restore", "aria-label": `Restore the version ${revision}`, click: restoring(shown, revision) }, "Restore");
}

function restoring({ entry, offer }, version) {
  // The slug of an archived entry may be in use again, or lead to the entry that it was merged into.
  const standing = isArchived(entry) ? offer.card?.sides[0].entry : entry;
  const revision = standing?.slug === entry.slug && !standing.personal ? standing.revision : null;
  const { scope } = here();
  return ({ currentTarget }) => apply(currentTarget, { action: "restore", slug: entry.slug, revision, version }, scope);
}

// A key presses the button that shows it: in the card that has the focus, or else on the open entry.
addEventListener("keydown", (event) => {
  if (!isShortcut(event) || !event.target.closest("#content")) return;
  const holder = event.target.closest(".review-card") ?? document.querySelector(".entry-choices");
  const buttons = [...(holder?.querySelectorAll("[aria-keyshortcuts]") ?? [])];
  const button = buttons.find((each) => each.ariaKeyShortcuts === event.key);
  if (!button) return;
  event.preventDefault();
  const { top, bottom } = holder.getBoundingClientRect();
  if (holder.matches(".review-card") && (top > innerHeight - 80 || bottom < 100)) return holder.scrollIntoView(); // unread
  if (holder.matches(".review-card") || button.ariaHasPopup) return button.click();
  // Beside the search box, a letter may be the start of a word that was meant for it.
  button.focus();
  tell(`Press Enter to ${button.firstChild.textContent.toLowerCase()} it.`);
});
