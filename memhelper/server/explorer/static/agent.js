// What an agent is told: the exact block, and why each part is in it or left out.

import { directionOf } from "./direction.js";
import { html } from "./dom.js";
import { badge, counted, number, section } from "./parts.js";
import { adjust, linkTo } from "./place.js";
import { ask, TokenNeeded } from "./server.js";

const TYPING_PAUSE = 200;
const LEFT_OUT_SHOWN = 6;

const WAYS = {
  inject: ["inject", "What inject() gives a program for its prompt: the pinned entries, then what the prompt is about."],
  prompt: ["Prompt hook", "What the hook adds to a coding agent's first prompt. It gives only what stands out, and nothing twice in a conversation."],
  start: ["Session start", "What the hook tells a coding agent when a conversation starts."],
  profile: ["Profile", "What an assistant knows of this person whatever they ask, through inject(profile=True)."],
};

const ROLES = {
  limit: ["hard limit", "bad"],
  person: ["profile", "good"],
  preference: ["profile", "good"],
  standing: ["always given", "good"],
  match: ["match", "match"],
  file: ["file", "match"],
  link: ["linked", "linked"],
  passage: ["passage", "passage"],
  earlier: ["earlier text", "warn"],
  conflict: ["conflict", "warn"],
};

const PROFILE_GROUPS = { limit: "Hard limits", person: "Who they are", preference: "Preferences" };

export const agentPage = { path: "agent", label: "Agent", load, view };

const wayOf = (place) => (Object.hasOwn(WAYS, place.way ?? "") ? place.way : "inject");

// A refusal is shown below the form, so that the reader can put it right.
async function load(place) {
  try {
    return await ask("block", { scope: place.scope || null, ...questionOf(place) });
  } catch (error) {
    if (error instanceof TokenNeeded) throw error;
    return { error: error.message };
  }
}

function questionOf(place) {
  const way = wayOf(place);
  const prompt = place.prompt ?? "";
  if (way === "prompt" || way === "start") return { way, prompt, client: place.client ?? "claude" };
  const options = {
    include_global: Boolean(place.global),
    max_tokens: place.tokens ? Number(place.tokens) : null,
    as_of: place.on ?? null,
  };
  if (way === "profile") return { ...options, profile: true };
  return { ...options, prompt, profile: Boolean(place.profile) };
}

function view(preview, place) {
  const way = wayOf(place);
  return html("article", { class: "agent" },
    html("h1", {}, "What the agent sees"),
    html("nav", { class: "tabs", "aria-label": "Ways to get memory" },
      Object.entries(WAYS).map(([name, [label]]) => html("a", { href: linkTo({ way: name }), "aria-current": name === way && "true" }, label))),
    html("p", { class: "quiet" }, WAYS[way][1]),
    form(way, place),
    answer(preview, way, place));
}

function answer(preview, way, place) {
  if (preview.error) return html("p", { class: "warning", role: "alert" }, preview.error);
  if (way === "profile") return profile(preview, place);
  return [block(preview), leftOut(preview.left_out)];
}

function form(way, place) {
  const isHook = way === "prompt" || way === "start";
  const tick = (name, label) => html("label", {}, html("input", { type: "checkbox", name, checked: Boolean(place[name]) }), label);
  const field = (name, label, attributes) => html("label", {}, label, html("input", { name, value: place[name], ...attributes }));
  const client = (value, label) => html("option", { value, selected: place.client === value }, label);

  let typing;
  const send = () => {
    const values = [...element.elements].map((each) => [each.name, each.type === "checkbox" ? each.checked && "1" : each.value]);
    if (element.isConnected) adjust(Object.fromEntries(values));
  };
  const input = () => {
    clearTimeout(typing);
    typing = setTimeout(send, TYPING_PAUSE);
  };
  // A redraw would end the composing of a character, as in Japanese.
  const compositionstart = () => element.setAttribute("data-busy", "");
  const compositionend = () => {
    element.removeAttribute("data-busy");
    input();
  };
  const submit = (event) => event.preventDefault();

  const element = html("form", { "data-keep": `form ${way}`, input, compositionstart, compositionend, submit },
    (way === "inject" || way === "prompt") &&
      html("textarea", { name: "prompt", rows: 2, dir: "auto", "aria-label": "Prompt", placeholder: "Type a prompt, as you would to the agent" }, place.prompt),
    html("div", { class: "options" },
      isHook && html("label", {}, "Client", html("select", { name: "client" }, client("claude", "Claude Code"), client("codex", "Codex"))),
      way === "inject" && tick("profile", "With the profile"),
      !isHook && place.scope && tick("global", "With global memories"),
      !isHook && field("tokens", "Most tokens", { type: "number", min: 0, step: 1, placeholder: "any" }),
      !isHook && field("on", "As of", { type: "date", max: "9999-12-31" })));
  return element;
}

function block(preview) {
  const { silence, opening, parts, closing } = preview;
  if (!preview.block) {
    return section("The block", html("div", { class: "card silence", role: "status" }, html("strong", {}, "The agent gets nothing."), html("p", {}, silence)));
  }
  const frame = (text) => text && html("div", { class: "part frame" }, html("pre", {}, text), html("div", { class: "why" }));
  return section("The block",
    html("div", { class: "labels spread" }, size(preview), copyButton(preview.block)),
    silence && html("p", { class: "card silence" }, parts.length > 0 && "Nothing was added for this prompt. ", silence),
    html("div", { class: "block" }, frame(opening), parts.map(part), frame(closing)));
}

function size({ parts, bytes, tokens, max_bytes: maxBytes, max_tokens: maxTokens }) {
  const passages = parts.filter((each) => each.is_passage).length;
  const content = [counted(parts.length - passages, "fact"), passages > 0 && counted(passages, "passage")].filter(Boolean);
  const limit = maxTokens === null ? `${number(maxBytes)} bytes` : `${number(maxTokens)} tokens and ${number(maxBytes)} bytes`;
  return html("p", { class: "size", role: "status" },
    html("strong", {}, `${counted(bytes, "byte")}, about ${counted(tokens, "token")}`),
    html("span", { class: "quiet" }, ` · ${content.join(" and ")} · the limit is ${limit}`));
}

function copyButton(text) {
  const click = async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy the block"), 1500);
  };
  // Without HTTPS there is no clipboard.
  return navigator.clipboard && html("button", { type: "button", click }, "Copy the block");
}

const linkToEntry = (scope, slug) => linkTo({ page: "", scope: scope ?? "", entry: slug, q: "", tag: "" });

function part({ slug, scope, role, why, text, bytes, origin }) {
  const [label, tone] = ROLES[role];
  return html("div", { class: `part ${tone}`, "data-key": slug },
    html("pre", {}, text),
    html("div", { class: "why" },
      html("div", { class: "labels" },
        badge(label, tone),
        html("a", { href: linkToEntry(scope, slug), "aria-label": `Open ${slug}` }, "Open"),
        html("span", { class: "quiet bytes" }, counted(bytes, "byte"))),
      html("p", {}, why),
      origin && learnedFrom(origin, scope)));
}

function learnedFrom({ source, text, passage }, scope) {
  const name = passage ? html("a", { href: linkToEntry(scope, passage) }, source) : source;
  return html("figure", { class: "origin" }, html("blockquote", { dir: directionOf(text) }, text), html("figcaption", { class: "quiet" }, "Learned from ", name));
}

function leftOut(items) {
  const row = ({ slug, scope, title, is_passage: isPassage, why }) =>
    html("li", {},
      html("div", {},
        html("a", { href: linkToEntry(scope, slug), dir: directionOf(title) }, title || slug),
        html("div", {}, isPassage ? badge("passage", "passage") : html("code", {}, slug))),
      html("p", {}, why));
  const list = (some) => html("ul", { class: "rows left-out" }, some.map(row));
  const rest = items.slice(LEFT_OUT_SHOWN);
  return items.length > 0 && section("Left out",
    list(items.slice(0, LEFT_OUT_SHOWN)),
    rest.length > 0 && html("details", {}, html("summary", {}, `${number(rest.length)} more`), list(rest)));
}

function profile(preview, place) {
  const all = [...preview.parts, ...preview.left_out].filter(({ role }) => role in PROFILE_GROUPS);
  if (!all.length) {
    return html("div", { class: "card silence", role: "status" },
      html("strong", {}, "This scope has no profile."),
      html("p", {}, "A model marks what lasts about a person while it learns from their conversations. You can also put ", html("code", {}, "profile: true"), " into an entry's header."));
  }
  const row = ({ slug, scope, title, excerpt, text, origin }) =>
    html("li", { "data-key": slug },
      html("div", { class: "labels" }, html("a", { href: linkToEntry(scope, slug), dir: directionOf(title) }, title), !text && badge("no room in the block", "warn")),
      excerpt.replace(/\.$/, "") !== title.replace(/\.$/, "") && html("div", { dir: directionOf(excerpt) }, excerpt),
      origin && learnedFrom(origin, scope));
  const group = ([role, title]) => {
    const rows = all.filter((each) => each.role === role).map(row);
    return rows.length > 0 && section(title, html("ul", { class: "rows profile" }, rows));
  };
  return [
    Object.entries(PROFILE_GROUPS).map(group),
    html("p", {}, html("a", { href: linkTo({ way: "inject", profile: "1", prompt: place.prompt }) }, "See it in the block →")),
  ];
}
