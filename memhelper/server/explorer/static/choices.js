// The buttons for what the server says may be decided, on a card and on an entry.

import { bare, complain, decide, isShortcut, keyButton, tell } from "./deciding.js";
import { editDialog, reanchorDialog } from "./dialogs.js";
import { html } from "./dom.js";
import { here } from "./place.js";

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

// The buttons of an entry's own page. `offer` is the answer of the route "choices".
export function entryChoices(entry, offer) {
  if (offer?.card?.sides[0].entry.revision !== entry.revision) return null;
  return html("div", { class: "entry-choices" },
    choiceButtons(offer.card),
    offer.card.refusals.map((reason) => html("p", { class: "quiet" }, reason)));
}

// `current` is the revision that the version would replace, or null if the entry is gone.
export function restoreButton(slug, version, current) {
  const { scope } = here();
  const decision = { action: "restore", slug, revision: current, version };
  const click = ({ currentTarget }) => apply(currentTarget, decision, scope);
  if (current === null) return keyButton("Restore", "r", { class: "primary", click });
  return html("button", { type: "button", class: "restore", "aria-label": `Restore the version ${version}`, click }, "Restore");
}

// A key presses the button that shows it: in the card that has the focus, or else on the open entry.
addEventListener("keydown", (event) => {
  if (!isShortcut(event) || !event.target.closest("#content")) return;
  const holder = event.target.closest(".review-card") ?? document.querySelector(".entry-choices");
  const buttons = [...(holder?.querySelectorAll("[aria-keyshortcuts]") ?? [])];
  const button = buttons.find((each) => each.ariaKeyShortcuts === event.key);
  if (!button) return;
  event.preventDefault();
  if (holder.matches(".review-card") || button.ariaHasPopup) return button.click();
  // Beside the search box, a letter may be the start of a word that was meant for it.
  button.focus();
  tell(`Press Enter to ${button.firstChild.textContent.toLowerCase()} it.`);
});
