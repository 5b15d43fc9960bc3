// The worker, its sources and what the model has cost.

import { html } from "./dom.js";
import { badge, command, counted, number, section, warnings, when } from "./parts.js";
import { linkTo } from "./place.js";
import { ask } from "./server.js";

const WORKER = { true: "Running", false: "Not running", null: "Unknown" };

const figure = (label, value, ...notes) =>
  html("div", { class: "card figure" }, html("span", {}, label), html("strong", {}, value), html("span", {}, notes));

const row = (...cells) => html("li", { class: "labels spread" }, cells);

export const statusPage = {
  path: "status",
  label: "Status",
  load: () => Promise.all([ask("status"), ask("scopes")]),
  view: ([status, { scopes }]) => statusView(status, scopes),
  changesByItself: true,
};

function statusView(status, scopes) {
  const { running } = status.worker;
  const isWhole = "usage" in status;
  return html("article", {},
    html("h1", {}, "Status"),
    html("p", { class: "quiet" }, isWhole ? html("code", {}, status.folder) : "Sources and model use span all scopes, so this token does not see them."),
    isWhole && warnings(problems(status)),
    html("div", { class: "figures" },
      figure("Worker", [html("i", { class: running ? "dot good" : "dot warn" }), WORKER[running]], status.last_tick && ["last tick ", when(status.last_tick)]),
      figure("Entries", number(scopes.reduce((sum, { entries }) => sum + entries, 0)), `in ${counted(scopes.length, "scope")}`),
      isWhole && figure("Waiting", number(status.pending + status.inbox), `${counted(status.pending, "part")} of sources, ${counted(status.inbox, "request")}`)),
    isWhole && running === false && command("Catch up once", "memhelper sync"),
    isWhole && modelUse(status),
    html("div", { class: "columns" },
      section("Scopes", html("ul", { class: "rows" }, scopes.map(scopeRow))),
      isWhole && status.inputs.length > 0 && section("Sources", html("ul", { class: "rows" }, status.inputs.map(inputRow)))));
}

function problems({ withheld, parked, problems: reported, files_with_warnings: flawed }) {
  return [...new Set([
    ...withheld.map(({ path, reason }) => `${path} is withheld: ${reason}.`),
    ...parked.map(({ source, error }) => `${source} is parked: ${error}`),
    ...(flawed ? [`${counted(flawed, "file")} with warnings; 'memhelper lint' lists them.`] : []),
    ...reported,
  ])];
}

function modelUse({ provider, usage, budget }) {
  if (!provider || provider === "extractive") {
    return section("Model use", html("p", { class: "quiet" }, provider ? "None: the extractive provider copies sources word for word." : "No provider is configured."));
  }
  const used = (label, unit) =>
    figure(label, number(usage.today[unit]),
      budget[unit] !== null && [html("meter", { value: usage.today[unit], max: budget[unit], "aria-label": label }), `of ${number(budget[unit])} a day, `],
      `${number(usage.total[unit])} in all`);
  return section("Model use", html("div", { class: "figures" }, figure("Provider", provider), used("Calls today", "calls"), used("Tokens today", "tokens")));
}

const scopeRow = ({ scope, entries }) =>
  row(html("a", { href: linkTo({ page: "", scope: scope ?? "", q: "", tag: "", entry: "" }) }, scope ?? "Global store"), counted(entries, "entry", "entries"));

function inputRow({ name, away, skipped }) {
  const left = Object.entries(skipped).map(([reason, count]) => `${number(count)} ${reason}`).join(", ");
  return row(html("code", {}, name), left && html("span", { class: "quiet" }, `skipped ${left}`), away ? badge("away", "bad") : badge("read", "good"));
}
