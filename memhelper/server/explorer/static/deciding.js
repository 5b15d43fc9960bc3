// Sends a person's decisions, says what came of them, and undoes them.

import { fill, html } from "./dom.js";
import { refresh } from "./place.js";
import { ask } from "./server.js";
import { token } from "./token.js";

const DONE = {
  approve: "Approved",
  promote: "Promoted",
  demote: "Demoted",
  reject: "Rejected",
  keep: "Kept",
  keep_both: "Kept both sides of",
  confirm: "Confirmed",
  reanchor: "Changed the anchors of",
  edit: "Saved",
  forget: "Forgot",
  restore: "Restored",
  share: "Shared",
  keep_personal: "Kept for yourself:",
};

const MESSAGE_TIME = 10000; // for one that offers nothing and reports no failure

let fading;
let lastSent = Promise.resolve();
let refusals = 0;
const undoable = []; // what this page has done and can take back, the latest last
const toast = html("div", { id: "toast", role: "status" });
document.body.append(toast);

// Decisions and undos go one at a time, or a quick undo would take back the decision before the one on its way.
function inTurn(send) {
  const sending = lastSent.then(send);
  lastSent = sending.catch(() => (refusals += 1));
  return sending;
}

// Throws the reason if the decision is refused.
export const decide = (decision, scope) => inTurn(() => sendDecision(decision, scope));

async function sendDecision(decision, scope) {
  try {
    const { waits, note, redacted, undo } = await ask("decide", { scope: scope || null, decision });
    const slug = bare(decision.slug);
    const done = waits ? `Your decision about ${slug} waits for the worker.` : `${DONE[decision.action]} ${slug}.`;
    undoable.push({ done, scope, undo });
    const secrets = redacted.length > 0 && `Secrets were taken out: ${redacted.join(", ")}.`;
    tell([done, note, secrets].filter(Boolean).join(" "), undo && undoButton());
  } finally {
    refresh();
  }
}

// If the decision on its way is refused, the one before it was not meant.
function undoLatest() {
  const refusedSoFar = refusals;
  inTurn(() => refusals === refusedSoFar && sendUndo());
}

async function sendUndo() {
  const latest = undoable.pop();
  if (!latest) return tell("There is nothing to undo.");
  const next = () => undoable.at(-1)?.undo && undoButton("Undo the one before");
  if (!latest.undo) return tell(`This cannot be undone: ${latest.done}`, next());
  try {
    const { waits, note } = await ask("decide", { scope: latest.scope || null, decision: latest.undo });
    tell(waits ? `The undo waits for the worker. ${note}` : `Undone: ${latest.done}`, next());
  } catch (error) {
    if (error.isPassing) undoable.push(latest); // it can be tried again
    complain(`Not undone. ${error.message}`);
  }
  refresh();
}

export function tell(message, button) {
  const close = html("button", { type: "button", "aria-label": "Close this message", click: () => fill(toast) }, "✕");
  fill(toast, html("div", {}, html("span", { dir: "auto" }, message), button, close));
  clearTimeout(fading);
  if (!button) fading = setTimeout(() => fill(toast), MESSAGE_TIME);
}

export function complain(message) {
  tell(message);
  clearTimeout(fading);
  toast.firstChild.classList.add("failed");
}

export function keyButton(label, key, attributes) {
  const shortcut = html("kbd", { "aria-hidden": "true" }, key);
  return html("button", { type: "button", "aria-keyshortcuts": key, ...attributes }, label, shortcut);
}

const undoButton = (label = "Undo") => keyButton(label, "u", { click: undoLatest });

// A decision about a personal entry names its store before the slug.
export const bare = (slug) => slug.replace(/^(personal|everywhere):/, "");

// Whether a key is a command. One that is held down would decide about cards that nobody has read.
export function isShortcut(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  return !hasModifier && !event.repeat && !event.target.closest("input, textarea, select, dialog");
}

addEventListener("visit-refused", ({ detail }) => complain(detail));
addEventListener("token-changed", () => token.get() && fill(toast));
addEventListener("keydown", (event) => {
  if (event.key === "u" && isShortcut(event) && token.get()) undoLatest();
});
