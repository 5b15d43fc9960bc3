// The four menus under the search box.

import { byId, fill, html } from "./dom.js";
import { number } from "./parts.js";
import { FILTERS, go } from "./place.js";

const STANDINGS = [["current", "Current"], ["superseded", "Superseded"], ["expired", "Expired"], ["archived", "Archived"]];
const TRUSTS = [["promoted", "Promoted"], ["normal", "Normal"], ["candidate", "Candidate"]];
const DOUBTS = [
  ["any", "In doubt"],
  ["suspect", "Suspect"],
  ["changed", "Code or source changed"],
  ["conflict", "In conflict"],
  ["misleading", "Misleading"],
  ["none", "Not in doubt"],
];

// `contents` has the counts of the scope's entries. They say nothing of the archive.
export function showFilters(place, contents) {
  const isArchive = place.standing === "archived";
  const withCount = (label, count) => (isArchive ? label : `${label} · ${number(count ?? 0)}`);
  offer("standing", place, [["", `All · ${number(contents.entries)}`], ...STANDINGS]);
  offer("kind", place, [["", "Any kind"], ...contents.kinds.map(([kind, count]) => [kind, withCount(kind, count)])]);
  offer("trust", place, [["", "Any trust"], ...TRUSTS.map(([trust, label]) => [trust, withCount(label, contents.trusts[trust])])]);
  offer("doubt", place, [["", "In doubt or not"], ...DOUBTS]);
  byId("doubt").disabled = isArchive;
}

function offer(name, place, options) {
  const menu = byId(name);
  const chosen = place[name] ?? "";
  if (!options.some(([value]) => value === chosen)) options.push([chosen, chosen]);
  // Filling a menu again would close it under the reader's hand.
  const offered = [...menu.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(offered) !== JSON.stringify(options)) {
    fill(menu, options.map(([value, label]) => html("option", { value }, label)));
  }
  if (menu.value !== chosen) menu.value = chosen;
  menu.classList.toggle("chosen", chosen !== "");
}

for (const name of FILTERS) {
  byId(name).addEventListener("change", ({ target }) => {
    const changes = { [name]: target.value, limit: "", entry: "" };
    if (name === "standing" && target.value === "archived") changes.doubt = "";
    go(changes);
  });
}
