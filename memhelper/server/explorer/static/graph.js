// The links around an entry, in columns: those that lead to it stand on its left. Where that is too wide, the style
// sheet drops the outer columns, and then puts the others one under another. The lines follow the layout.

import { fill, html, svg } from "./dom.js";
import { slugName } from "./names.js";
import { counted } from "./parts.js";
import { entryLink } from "./place.js";

const COLUMNS = [-2, -1, 0, 1, 2];
const MAX_ROWS = 14;
const WIDTHS = { medium: 800, wide: 1100 }; // up to which the outer columns fit such a pane, with some wrapping
const [LETTER, MAX_LETTERS, AROUND_A_NAME] = [6.5, 36, 80];
const PASSAGE = "source:";
const PASSAGE_LETTERS = 70;
const TRUNK = 14; // pixels from the left of the middle entry, where the lines of stacked columns meet it

export function graph(middle, { entries, links, truncated }) {
  let nodes = arranged(middle, entries, links);
  const needs = Object.keys(WIDTHS).find((name) => widthOf(nodes) <= WIDTHS[name]);
  if (!needs) nodes = new Map([...nodes].filter(([, { column }]) => Math.abs(column) < 2));
  const between = links
    .map(({ source, target, type }) => ({ from: nodes.get(source), to: nodes.get(target), type }))
    .filter(({ from, to }) => from && to && Math.abs(from.column - to.column) === 1);
  for (const node of nodes.values()) node.element = box(node, between);

  const lines = svg("svg", { "aria-hidden": "true" });
  const picture = html("div", { class: "picture", role: "group", "aria-label": "Linked entries", "data-needs": needs },
    lines,
    columnsOf(nodes).map((each) => html("div", { "data-column": String(each[0].column) }, each.map(({ element }) => element))));
  new ResizeObserver(() => fill(lines, arrowhead(), between.filter(isShown).map(edge))).observe(picture);

  const leftOut = entries.length + 1 - nodes.size;
  const howMany = truncated ? "Further entries" : counted(leftOut, "more entry", "more entries");
  return [
    html("div", { class: "graph" }, picture),
    (leftOut > 0 || truncated) && html("p", { class: "quiet" }, `${howMany} left out.`),
  ];
}

// Gives each entry that fits a column from -2 to 2, beside the entry that leads to it.
function arranged(middle, entries, links) {
  const nodes = new Map([[middle.slug, { ...middle, column: 0, distance: 0 }]]);
  const joins = (a, b) => links.some(({ source, target }) => source === a && target === b);
  for (const near of nodes.values()) {
    for (const entry of entries.filter(({ distance }) => distance === near.distance + 1)) {
      const isTarget = joins(near.slug, entry.slug);
      if (nodes.has(entry.slug) || !(isTarget || joins(entry.slug, near.slug))) continue;
      const column = near.column * 2 || (isTarget ? 1 : -1);
      const hasRoom = [...nodes.values()].filter((node) => node.column === column).length < MAX_ROWS;
      if (hasRoom) nodes.set(entry.slug, { ...entry, column });
    }
  }
  return nodes;
}

const columnsOf = (nodes) => COLUMNS.map((at) => [...nodes.values()].filter(({ column }) => column === at)).filter((each) => each.length);

// Roughly, in pixels, if no name wraps.
function widthOf(nodes) {
  const letters = (node) => Math.min(nameOf(node).textContent.length, MAX_LETTERS);
  const widths = columnsOf(nodes).map((column) => Math.max(...column.map(letters)) * LETTER + AROUND_A_NAME);
  return widths.reduce((sum, width) => sum + width);
}

function box(node, edges) {
  const { slug, description, kind, column } = node;
  const typed = edges.find(({ from, to, type }) => type !== "link" && [from, to].includes(node) && from.column * to.column === 0);
  const content = [
    html("i", { "data-kind": kind ?? "" }),
    html("span", {},
      nameOf(node),
      typed && column !== 0 && html("span", { class: "type", "data-type": typed.type }, typed.type)),
  ];
  if (column === 0) return html("div", { class: "node middle" }, content);
  return html("a", { class: "node", href: entryLink(slug), title: description, "data-slug": slug }, content);
}

// The slug of a passage is a hash, so its first words stand for it.
function nameOf({ slug, description }) {
  if (!slug.startsWith(PASSAGE) || !description) return slugName(slug);
  const letters = [...description];
  return html("bdi", {}, letters.slice(0, PASSAGE_LETTERS).join(""), letters.length > PASSAGE_LETTERS && "…");
}

const isShown = ({ from, to }) => from.element.offsetParent && to.element.offsetParent;

function frameOf({ element }) {
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = element;
  return { left, top, right: left + width, bottom: top + height, middle: top + height / 2 };
}

const arrowhead = () =>
  svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto-start-reverse" },
    svg("path", { d: "M0 0 8 4 0 8z" }));

function edge({ from, to, type }) {
  const [first, second] = from.column < to.column ? [from, to] : [to, from];
  return svg("path", {
    class: "edge",
    "data-type": type,
    d: course(frameOf(first), frameOf(second), first.column === 0),
    [to === second ? "marker-end" : "marker-start"]: "url(#arrow)",
  });
}

function course(first, second, startsInMiddle) {
  if (first.right < second.left) {
    const bend = (first.right + second.left) / 2;
    return `M${first.right} ${first.middle}C${bend} ${first.middle} ${bend} ${second.middle} ${second.left} ${second.middle}`;
  }
  if (startsInMiddle) return `M${first.left + TRUNK} ${first.bottom}V${second.middle - 8}q0 8 8 8H${second.left}`;
  return `M${first.left} ${first.middle}H${second.left + TRUNK + 8}q-8 0 -8 8V${second.top}`;
}
