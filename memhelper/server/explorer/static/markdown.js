// Builds the tree that markdown.py sends. Tags and link schemes are checked here a second time.

import { directionOf } from "./direction.js";
import { html } from "./dom.js";
import { entryLink } from "./place.js";

const TAGS = new Set("p em strong s code pre blockquote ul ol li hr br table thead tbody tr th td".split(" "));
const HEADINGS = { h1: "h2", h2: "h3", h3: "h4", h4: "h5", h5: "h6", h6: "h6" }; // the entry's title is the h1
const WITH_DIRECTION = new Set("p blockquote ul ol table th td h1 h2 h3 h4 h5 h6".split(" "));
const SCROLLING = new Set(["pre", "table"]); // the keyboard must reach what may scroll sideways

// `slug` is that of the entry whose text this is, to which a link that names only a heading leads.
export function markdown(nodes, slug) {
  return nodes.map((node) => build(node, slug));
}

function build(node, slug) {
  if (typeof node === "string") return node;
  if (node.tag === "task") return html("span", { class: "task", role: "img", "aria-label": node.checked ? "Done" : "To do" });
  const children = markdown(node.children, slug);
  if (node.tag === "a") return link({ slug, ...node }, children);
  const tag = HEADINGS[node.tag] ?? (TAGS.has(node.tag) ? node.tag : "span");
  return html(tag, {
    start: node.start,
    "data-align": node.align,
    dir: WITH_DIRECTION.has(node.tag) && directionOf(proseOf(node)),
    tabindex: SCROLLING.has(tag) && "0",
  }, children);
}

function proseOf(node) {
  if (typeof node === "string") return node;
  if (node.tag === "code" || node.tag === "pre") return "";
  return node.children.map(proseOf).join(" ");
}

function link({ slug, heading, url }, children) {
  if (/^(https?:\/\/|mailto:)/i.test(url ?? "")) {
    const label = children.some(Boolean) ? children : url;
    return html("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label);
  }
  if (slug && !url) return html("a", { href: entryLink(slug, heading), class: "wiki" }, children.some(Boolean) ? children : slug);
  return html("span", { class: "missing", title: "No entry has this name" }, children);
}

// Tools spell a heading in a link as it is written, or in lower case with hyphens. Its letters are what they share.
const lettersOf = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

// Finds what the part of a link after its # names: a heading, or a block that ends with ^id.
export function findFragment(prose, fragment) {
  const start = fragment.split(":#")[0].replace(/,\d+$/, ""); // Dendron can name a range, or skip lines
  if (start.startsWith("^")) {
    const blocks = [...prose.querySelectorAll("p, li, h2, h3, h4, h5, h6")];
    return blocks.findLast((block) => block.textContent.split(/\s+/).includes(start));
  }
  const headings = [...prose.querySelectorAll("h2, h3, h4, h5, h6")];
  return findHeading(headings, start) ?? findNested(headings, start.split("#"));
}

function findHeading(headings, name) {
  const named = (wanted) => headings.filter((heading) => lettersOf(heading.textContent) === lettersOf(wanted));
  // GitHub calls the second heading of one name name-1.
  const [, stem, repeat] = name.match(/^(.*)-(\d+)$/) ?? [];
  return named(name)[0] ?? (stem ? named(stem)[repeat] : undefined);
}

// Obsidian names a heading under another as Outer#Inner.
function findNested(headings, [name, ...inner]) {
  const found = findHeading(headings, name);
  if (!found || !inner.length) return found;
  return findNested(headings.slice(headings.indexOf(found) + 1), inner) ?? found;
}
