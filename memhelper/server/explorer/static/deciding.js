// Sends a person's decisions, says what came of them, and undoes them.

import { fill, html } from "./dom.js";
import { refresh } from "./place.js";
import { ask } from "./server.js";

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
const undoable = []; // what this page has done and can take back, the latest last
const toast = html("div", { id: "toast", role: "status" });
document.body.append(toast);

// Throws the reason if the decision is refused.
export async function decide(decision, scope) {
  try {
    const { note, redacted, undo } = await ask("decide", { scope: scope || null, decision });
    const done = `${DONE[decision.action]} ${bare(decision.slug)}.`;
    undoable.push({ done, scope, undo });
    const secrets = redacted.length > 0 && `Secrets were taken out: ${redacted.join(", ")}.`;
    tell([done, note, secrets].filter(Boolean).join(" "), undo && undoButton());
  } finally {
    refresh();
  }
}

async function undoLatest() {
  const latest = undoable.pop();
  if (!latest) return tell("There is nothing to undo.");
  const next = () => undoable.at(-1)?.undo && undoButton("Undo the one before");
  if (!latest.undo) return tell(`This cannot be undone: ${latest.done}`, next());
  try {
    await ask("decide", { scope: latest.scope || null, decision: latest.undo });
    tell(`Undone: ${latest.done}`, next());
  } catch (error) {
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
addEventListener("keydown", (event) => {
  if (event.key === "u" && isShortcut(event) && undoable.length > 0) undoLatest();
});
