// The token lives as long as the tab, and never appears in an address.

export class TokenNeeded extends Error {}

// A status of 0 says that no answer came.
class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    this.isPassing = status === 0 || status >= 500; // the same request may succeed later
  }
}

export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (secret) => sessionStorage.setItem("token", secret),
  forget: () => sessionStorage.removeItem("token"),
};

// The link that `serve --open` opens holds a code, which leaves the address at once and buys a token only once.
async function takeVisit() {
  const code = /[?&]visit=([\w-]+)/.exec(location.hash);
  if (!code) return;
  history.replaceState(null, "", location.hash.replace(code[0], ""));
  const response = await fetch("internal/visit", { method: "POST", body: code[1] });
  if (response.ok) token.set(await response.text());
  else if (!token.get()) dispatchEvent(new CustomEvent("visit-refused", { detail: await response.text() }));
}

// A failure to reach the server shows with the first question.
let visit = takeVisit().catch(() => {});
addEventListener("hashchange", () => (visit = visit.then(takeVisit).catch(() => {})));

export async function ask(route, question = {}) {
  await visit;
  const headers = { "Content-Type": "application/json" };
  if (token.get()) headers.Authorization = `Bearer ${encodeURIComponent(token.get())}`;
  const response = await fetch(`internal/${route}`, { method: "POST", headers, body: JSON.stringify(question) }).catch(() => {
    throw new Failure("The server does not answer. Is 'memhelper serve' still running?", 0);
  });
  if (response.status === 401) throw new TokenNeeded();
  const answer = await response.json().catch(() => ({ error: `The server answered with status ${response.status}.` }));
  if (!response.ok) throw new Failure(answer.error, response.status);
  return answer;
}

// Gives a way to run loads of which only the newest may show its answer or its failure.
export function newestOnly() {
  let newest;
  return async (loading, show) => {
    newest = loading;
    try {
      const answer = await loading;
      if (newest === loading) show(answer);
    } catch (error) {
      if (newest === loading) throw error;
    }
  };
}
