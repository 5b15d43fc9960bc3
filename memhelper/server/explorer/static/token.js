// The token lives as long as the tab, and never appears in an address. The server's tabs share that of a visit.

const VISIT_ENDED = "This visit has ended, so the page only reads. Run 'memhelper serve --open' again.";

const otherTabs = new BroadcastChannel("visit"); // only pages of the same name and port hear it

const visitToken = () => sessionStorage.getItem("visit");

export const token = {
  get: () => sessionStorage.getItem("token") ?? visitToken(),
  set: (secret) => sessionStorage.setItem("token", secret),
  forget() {
    if (visitToken()) otherTabs.postMessage({ ended: visitToken() });
    sessionStorage.removeItem("token");
    sessionStorage.removeItem("visit");
  },
  // A server that has been started anew does not know the visit, and may well need no token.
  dropIfVisit(refused) {
    if (!refused || refused !== visitToken()) return;
    token.forget();
    dispatchEvent(new Event("token-changed"));
    dispatchEvent(new CustomEvent("visit-refused", { detail: VISIT_ENDED }));
  },
};

function setVisit(secret) {
  if (secret) sessionStorage.setItem("visit", secret);
  else sessionStorage.removeItem("visit");
  dispatchEvent(new Event("token-changed"));
}

otherTabs.addEventListener("message", ({ data: { wanted, offered, begun, ended } }) => {
  if (wanted && visitToken()) otherTabs.postMessage({ offered: visitToken() });
  if (offered && !token.get()) setVisit(offered);
  if (begun && !sessionStorage.getItem("token")) setVisit(begun);
  if (ended && ended === visitToken()) setVisit(null);
});

// The link that `serve --open` opens holds a code, which leaves the address at once and buys a token only once.
async function takeVisit() {
  const code = /[?&]visit=([\w-]+)/.exec(location.hash);
  if (!code) return;
  history.replaceState(null, "", location.hash.replace(code[0], ""));
  const response = await fetch("internal/visit", { method: "POST", body: code[1] });
  const answer = await response.text();
  if (response.ok) {
    sessionStorage.removeItem("token");
    otherTabs.postMessage({ begun: answer });
    setVisit(answer);
  } else if (!token.get()) {
    dispatchEvent(new CustomEvent("visit-refused", { detail: answer }));
  }
}

// A failure to reach the server shows with the first question.
let visit = takeVisit().catch(() => {});
addEventListener("hashchange", () => (visit = visit.then(takeVisit).catch(() => {})));
visit.then(() => token.get() || otherTabs.postMessage({ wanted: true }));

export const visitTaken = () => visit;
