// The keyboard, the theme and the form that asks for a token.

import { byId, html } from "./dom.js";
import { command, notice } from "./parts.js";
import { here, linkTo } from "./place.js";
import { token } from "./token.js";

const isTyping = ({ target }) => target.matches("input, textarea, dialog *");

export function useKeyboard() {
  const query = byId("query");
  byId("skip").addEventListener("click", () => byId("content").focus());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping(event)) return;
    if (document.body.dataset.view === "locked") return;
    event.preventDefault();
    if (query.offsetParent) {
      query.focus();
      query.select();
    } else {
      document.body.dataset.view = "list"; // at once, so that the next key is not lost
      query.focus();
      query.select();
      location.hash = linkTo({ page: "", entry: "" });
    }
  });
  byId("finder").addEventListener("keydown", (event) => {
    if (event.isComposing || event.target.matches("select")) return;
    const stops = [query, ...byId("results").querySelectorAll("a, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Escape" && event.target !== query) {
      query.focus();
    }
  });
  byId("content").addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented || isTyping(event) || here().page) return;
    if (!query.offsetParent) location.hash = linkTo({ entry: "" });
    else (byId("results").querySelector("[aria-current]") ?? query).focus();
  });
}

export function useTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("theme") ?? "system";
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (dataset.theme === "system" ? system : dataset.theme) === "dark" ? "light" : "dark";
    localStorage.setItem("theme", (dataset.theme = next === system ? "system" : next));
  });
}

export function tokenForm(wasRefused, onGiven) {
  const input = html("input", { type: "password", "aria-label": "Token", placeholder: "mh_…", autocomplete: "off", required: true });
  const submit = (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    onGiven();
  };
  return notice("This memory needs a token",
    html("p", {}, "It is kept until you close this tab."),
    wasRefused && html("p", { class: "warning", role: "alert" }, "That token is unknown or was revoked."),
    html("form", { submit }, input, html("button", { class: "primary" }, "Open")),
    command("Make one", "memhelper token add NAME"));
}
