// The worker, its sources, and how the model is doing and what it has cost.

import { dailyChart, dayName } from "./chart.js";
import { html } from "./dom.js";
import { badge, command, counted, number, section, warnings, when } from "./parts.js";
import { linkTo } from "./place.js";
import { ask } from "./server.js";

const WORKER = { true: "Running", false: "Not running", null: "Unknown" };

export const statusPage = { path: "status", label: "Status", load: () => ask("status"), view, changesByItself: true, spansScopes: true };

const figure = (label, value, ...notes) =>
  html("div", { class: "card figure" }, html("span", {}, label), html("strong", {}, value), html("span", {}, notes));

const state = (tone, words) => [html("i", { class: `dot ${tone}` }), words];

const row = (...cells) => html("li", { class: "labels spread" }, cells);

function view(status) {
  const { running } = status.worker;
  const isWhole = "usage" in status;
  return html("article", { class: "status" },
    html("h1", {}, "Status"),
    html("p", { class: "quiet" }, isWhole ? html("code", {}, status.folder ?? `database ${status.database}`) : "Sources and model use span all scopes, so this token does not see them."),
    html("div", { class: "figures" },
      figure("Worker", state(running ? "good" : "warn", WORKER[running]), status.last_tick && ["last tick ", when(status.last_tick)]),
      figure("Entries", number(status.entries), `in ${counted(status.scope_count, "scope")}`, status.passages > 0 && `, and ${counted(status.passages, "passage")}`),
      isWhole && figure("Waiting", number(status.pending + status.inbox), waiting(status))),
    status.progress && progress(status.progress),
    running === false && howToStart(status.commands),
    isWhole && [problems(status), parked(status), modelUse(status)],
    html("div", { class: "columns" },
      status.scopes.length > 0 && scopes(status),
      isWhole && status.inputs.length > 0 && section("Sources", html("ul", { class: "rows" }, status.inputs.map(inputRow)))));
}

function waiting({ pending, inbox, unmended }) {
  const mending = unmended > 0 ? `; ${counted(unmended, "changed memory", "changed memories")} to ask the model about` : "";
  return `${counted(pending, "part")} of sources, ${counted(inbox, "request")}${mending}`;
}

function progress({ done, total, line }) {
  return html("div", { class: "card" }, html("label", {}, line, html("progress", total ? { value: done, max: total } : {})));
}

function howToStart(commands) {
  const consequence = "Searches work without it, but no source is read, nothing is learned, and agents' proposals wait.";
  return section("Start the worker",
    html("p", {}, consequence, !commands && " Ask whoever runs this server to start it."),
    commands && !commands.worker && html("p", {}, "This server has no memory folder. Start the worker on a host that has one."),
    commands?.worker && [
      command("Keep it running", commands.worker),
      command("Or catch up once", commands.sync),
      html("p", { class: "quiet" }, "Or start this server with ", html("code", {}, "--worker"), "."),
    ]);
}

function problems({ withheld, problems: reported, files_with_warnings: flawed, commands }) {
  const lines = [...new Set([...withheld.map(({ path, reason }) => `${path} is withheld: ${reason}.`), ...reported])];
  if (flawed) lines.push(`${counted(flawed, "file")} with warnings.`);
  return lines.length > 0 && section("Problems", warnings(lines), flawed > 0 && command("List them", commands.lint));
}

function parked({ parked: sources, commands }) {
  const failure = ({ source, error }) => html("li", {}, html("code", {}, source), html("div", { dir: "auto" }, error));
  return sources.length > 0 && section("Parked parts",
    html("p", {}, "The model gave no usable answer for parts of these sources, so they are set aside and nothing is learned from them."),
    html("ul", { class: "rows" }, sources.map(failure)),
    command("Try them again", commands.retry));
}

function modelUse({ provider, model, usage, budget, usage_by_day: days }) {
  if (!model) {
    return section("Model use", html("p", { class: "quiet" }, provider ? "None: the extractive provider copies sources word for word." : "No provider is configured."));
  }
  const used = (label, unit) =>
    figure(label, number(usage.today[unit]),
      budget[unit] !== null && [html("meter", { value: usage.today[unit], max: budget[unit], "aria-label": label }), `of ${number(budget[unit])} a day, `],
      `${number(usage.total[unit])} in all`);
  return section("Model use",
    html("div", { class: "figures" }, providerCard(provider, model), used("Calls today", "calls"), used("Tokens today", "tokens")),
    days.some(({ calls }) => calls > 0) && [
      html("div", { class: "charts" }, dailyChart("Calls by day", days, "calls", budget.calls), dailyChart("Tokens by day", days, "tokens", budget.tokens)),
      usageTable(days),
    ]);
}

function providerCard(provider, { name, state: now, failures, next_try: nextTry }) {
  const isWaiting = new Date(nextTry) > Date.now();
  const [tone, words, note] = {
    working: ["good", "Working", "No call has failed since the last answer."],
    unused: ["", "Not called yet", "It is called once a source has something new."],
    over_budget: ["warn", "Budget used up", "Calls go on tomorrow, or when you raise the budget."],
    held_up: ["warn", "Held up", "The last tick could not call it. Problems says why."],
    failing: ["bad", "Failing", [`${counted(failures, "call")} in a row failed. `, isWaiting && `The next try is at ${new Date(nextTry).toLocaleTimeString("en", { hourCycle: "h23" })}.`]],
  }[now];
  return figure(`Provider: ${[provider, name].filter(Boolean).join(", ")}`, state(tone, words), note);
}

function usageTable(days) {
  const heading = (name) => html("th", { scope: "col" }, name);
  const line = ({ day, calls, tokens }) => html("tr", {}, html("th", { scope: "row" }, dayName(day)), html("td", {}, number(calls)), html("td", {}, number(tokens)));
  return html("details", {},
    html("summary", {}, "Show the days as a table"),
    html("table", { class: "usage" },
      html("thead", {}, html("tr", {}, ["Day", "Calls", "Tokens"].map(heading))),
      html("tbody", {}, days.filter(({ calls }) => calls > 0).toReversed().map(line))));
}

function scopes({ scopes: largest, scope_count: count }) {
  const scopeRow = ({ scope, entries }) =>
    row(html("a", { href: linkTo({ page: "", scope: scope ?? "", q: "", tag: "", entry: "" }), dir: "auto" }, scope ?? "Global store"), counted(entries, "entry", "entries"));
  return section(count > largest.length ? "Largest scopes" : "Scopes", html("ul", { class: "rows" }, largest.map(scopeRow)));
}

function inputRow({ name, away, skipped }) {
  const left = Object.entries(skipped).map(([reason, count]) => `${number(count)} ${reason}`).join(", ");
  return row(html("code", {}, name), left && html("span", { class: "quiet" }, `skipped ${left}`), away ? badge("away", "bad") : badge("read", "good"));
}
