// A slug in full, since what tells two of them apart may stand anywhere in it.

import { html } from "./dom.js";

// It may wrap after each of its parts.
export function slugName(slug) {
  const parts = slug.split(/(?<=[./_])/);
  return html("bdi", { class: "slug" }, parts.map((part) => [part, html("wbr")]));
}
