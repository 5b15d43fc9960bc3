// Asks the server, with the tab's token.

import { token, visitTaken } from "./token.js";

export class TokenNeeded extends Error {}

// A status of 0 says that no answer came.
class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    this.isPassing = status === 0 || status >= 500; // the same request may succeed later
  }
}

export async function ask(route, question = {}) {
  await visitTaken();
  const secret = token.get();
  const headers = { "Content-Type": "application/json" };
  if (secret) headers.Authorization = `Bearer ${encodeURIComponent(secret)}`;
  const response = await fetch(`internal/${route}`, { method: "POST", headers, body: JSON.stringify(question) }).catch(() => {
    throw new Failure("The server does not answer. Is 'memhelper serve' still running?", 0);
  });
  if (response.status === 401) {
    token.dropIfVisit(secret);
    if (token.get() !== secret) return ask(route, question);
    throw new TokenNeeded();
  }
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
