// Where the reader is. All of it is in the address, so links can be shared and the back button works.

export const FILTERS = ["standing", "kind", "trust", "doubt"];

// These go along to another page. Any other name in the address belongs to the page that put it there.
const SHARED = ["scope", "q", "tag", ...FILTERS];

export function here() {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const given = Object.fromEntries(new URLSearchParams(query.join("?")));
  // A scope of null is none chosen yet; the empty one is the global store.
  return { scope: null, q: "", tag: "", entry: "", ...given, page: path };
}

// The address of this place with some changes. An empty value drops its name.
export function linkTo(changes) {
  const now = here();
  const staysOnPage = (changes.page ?? now.page) === now.page;
  const kept = Object.entries(now).filter(([name]) => staysOnPage || SHARED.includes(name));
  const { page, scope, ...rest } = { ...Object.fromEntries(kept), ...changes };
  if (!rest.entry) delete rest.heading;
  const given = Object.entries(rest).filter(([, value]) => value);
  if (scope !== null) given.unshift(["scope", scope]);
  return `#/${page}?${new URLSearchParams(given)}`;
}

export const entryLink = (slug, heading = "") => linkTo({ page: "", entry: slug, heading });

// The changes that lead from any place to the whole list of its scope.
export const WHOLE_LIST = { q: "", tag: "", standing: "", kind: "", trust: "", doubt: "", limit: "", entry: "" };

export const scopeLink = (scope) => linkTo({ ...WHOLE_LIST, page: "", scope: scope ?? "" });

// Goes there, as a click on a link would.
export function go(changes) {
  location.hash = linkTo(changes);
}

// Changes the address and the content, but adds no step for the back button and moves neither focus nor scroll.
export function adjust(changes) {
  history.replaceState(history.state, "", linkTo(changes));
  dispatchEvent(new Event("adjust"));
}

// Loads the page's data again at once, as is right after a change to the store.
export function refresh() {
  dispatchEvent(new Event("refresh"));
}
