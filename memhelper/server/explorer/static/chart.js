// Bars for a figure by day. The labels are HTML, so that they keep their size when the picture is stretched.

import { html, svg } from "./dom.js";
import { number } from "./parts.js";

const HEIGHT = 100;
const SHORT_DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

export const dayName = (day) => SHORT_DAY.format(new Date(day));

// `days` are objects with `day` and the unit's name. A budget is drawn once the use comes near it.
export function dailyChart(title, days, unit, budget) {
  const busiest = days.reduce((best, each) => (each[unit] > best[unit] ? each : best));
  const total = days.reduce((sum, each) => sum + each[unit], 0);
  const showsBudget = budget !== null && budget <= 4 * busiest[unit];
  const top = Math.max(busiest[unit], showsBudget ? budget : 0, 1);
  const heightOf = (value) => (value > 0 ? Math.max((HEIGHT * value) / top, 1.5) : 0);

  const bar = (each, place) =>
    svg("g", { class: budget !== null && each[unit] >= budget && "at-budget" },
      svg("title", {}, `${dayName(each.day)}: ${number(each[unit])} ${unit}`),
      svg("rect", { class: "slot", x: place, y: 0, width: 1, height: HEIGHT }),
      svg("rect", { class: "used", x: place + 0.14, y: HEIGHT - heightOf(each[unit]), width: 0.72, height: heightOf(each[unit]) }));
  const budgetHeight = HEIGHT - heightOf(budget);
  const description = `${title}: ${number(total)} in the last ${days.length} days, and the most on ${dayName(busiest.day)}, with ${number(busiest[unit])}.`;

  return html("figure", { class: "card chart" },
    html("figcaption", { class: "labels spread" }, html("strong", {}, title), html("span", { class: "quiet" }, `${number(total)} in ${days.length} days`)),
    html("div", { class: "labels spread quiet scale", "aria-hidden": "true" },
      html("span", {}, number(top)),
      showsBudget && html("span", { class: "budget" }, `budget ${number(budget)}`)),
    svg("svg", { viewBox: `0 0 ${days.length} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": description },
      days.map(bar),
      showsBudget && svg("line", { x1: 0, x2: days.length, y1: budgetHeight, y2: budgetHeight })),
    html("div", { class: "labels spread quiet scale", "aria-hidden": "true" }, html("span", {}, dayName(days[0].day)), html("span", {}, "today")));
}
