// The forms for a new text and for new anchors. They stand outside the content, so no redraw takes what was typed.

import { decide } from "./deciding.js";
import { fill, html } from "./dom.js";
import { refresh } from "./place.js";
import { ask } from "./server.js";

export function editDialog(decision, side, scope, done) {
  const { entry } = side;
  const title = field("input", entry.description);
  const text = field("textarea", entry.body, { rows: 14, required: entry.body !== "", autofocus: true });
  const [firstTitle, firstText] = [title.value, text.value];
  const newer = html("div");
  let seen = decision;

  // What was not touched is not sent, so it keeps its spelling in the file, and any change made there meanwhile.
  const save = async () => {
    const description = title.value === firstTitle ? null : title.value;
    const content = text.value === firstText ? null : text.value;
    if (description === null && content === null) return;
    try {
      await decide({ ...seen, description, content }, scope);
      done();
    } catch (error) {
      const { card } = await ask("choices", { scope: scope || null, slug: decision.slug });
      const now = card?.choices.find((choice) => choice.decision.action === "edit")?.decision;
      if (!now) throw error;
      if (now.revision === seen.revision && seen.code_hash === null) throw error;
      const codeAlone = now.revision === seen.revision;
      seen = { ...now, files: [], code_hash: null };
      if (codeAlone) throw new Error(`${error.message} Saving again leaves its anchors as they are.`);
      fill(newer, html("h3", {}, "It now says"), html("div", { class: "text", dir: "auto", tabindex: 0 }, card.sides[0].entry.body));
      throw new Error("Nothing was saved, because the entry changed while you were editing. Take over what you need. Saving again replaces it.");
    }
  };

  open(`Edit ${entry.slug}`, "Save", save, () => title.value !== firstTitle || text.value !== firstText,
    html("label", {}, "Title", title),
    html("label", {}, "Text, in Markdown", text),
    side.has_private && hint("Each [REDACTED:private] stands for private text. That stays in the file, at the end if you remove its mark."),
    decision.files.length > 0 && hint("Saving also anchors it to the code as it is now."),
    newer);
  text.setSelectionRange(0, 0);
}

export function reanchorDialog(decision, side, scope, done) {
  const today = (anchor) => side.code.find((change) => change.anchor === anchor) ?? { now: anchor };
  const kept = side.anchors.map((anchor) => today(anchor).now).filter(Boolean).join("\n");
  const lost = side.code.filter((change) => !change.now);
  const list = field("textarea", kept, { rows: 4, class: "specs", dir: "ltr", spellcheck: "false", autofocus: true });
  const files = () => list.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const verb = html("span");
  const nameVerb = () => fill(verb, files().length > 0 ? "Anchor it" : "Remove its anchors");
  list.addEventListener("input", nameVerb);
  const suggestion = (spec) => {
    const click = () => {
      list.value = [...new Set([...files(), spec])].join("\n");
      nameVerb();
    };
    return html("button", { type: "button", "aria-label": `Add ${spec}`, click }, html("code", {}, spec));
  };

  open(`Re-anchor ${side.entry.slug}`, nameVerb(), () => decide({ ...decision, files: files() }, scope).then(done), () => false,
    html("div", { class: "text", dir: "auto", tabindex: 0 }, side.entry.body),
    html("label", {}, "The code that it is about", list),
    hint("Write PATH or PATH::SYMBOL from the project's root, one to a line."),
    lost.map(({ anchor, suggestions }) => [
      html("p", {}, html("code", {}, anchor), suggestions.length > 0 ? " is gone. Its file still has these:" : " is gone."),
      html("div", { class: "suggestions" }, suggestions.map(suggestion)),
    ]));
}

function field(tag, value, attributes = {}) {
  return Object.assign(html(tag, { dir: "auto", ...attributes }), { value });
}

const hint = (text) => html("p", { class: "quiet" }, text);

// The dialog stays, with the reason, if `save` throws.
function open(title, verb, save, hasTyping, ...content) {
  const problem = html("p", { class: "warning", role: "alert", hidden: true });
  const say = (textContent) => Object.assign(problem, { hidden: false, textContent });
  const submit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await save().then(() => dialog.close(), (error) => say(error.message));
    form.ariaBusy = null;
  };
  const keydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === "Escape" && hasTyping()) {
      event.preventDefault();
      say("You have changes that are not saved. Cancel drops them.");
    }
  };
  const opener = document.activeElement.closest("[data-key]")?.dataset.key;
  const close = () => {
    dialog.remove();
    // A redraw may have replaced the element that the browser would give the focus back to.
    if (!document.activeElement.closest("#content")) {
      const card = opener && document.querySelector(`[data-key="${CSS.escape(opener)}"]`);
      (card || document.getElementById("content")).focus({ preventScroll: true });
    }
    refresh();
  };
  const form = html("form", { submit },
    html("h2", { id: "dialog-title" }, title),
    content,
    problem,
    html("div", { class: "choices" },
      html("button", { class: "primary", title: "Ctrl+Enter" }, verb),
      html("button", { type: "button", click: () => dialog.close() }, "Cancel")));
  const dialog = html("dialog", { class: "decision", "aria-labelledby": "dialog-title", keydown, close }, form);
  document.body.append(dialog);
  dialog.showModal();
}
