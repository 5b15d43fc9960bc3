// Remembers how far the panes were scrolled. A browser does so for Back and reload only if the whole window scrolls.

const MAX_REMEMBERED = 200;

const positions = new Map(JSON.parse(sessionStorage.getItem("scrolled") ?? "[]"));
const showing = new Map(); // for each pane, the name of what it shows

// Names this step in the browser's history. A link to the same address makes another step, which starts at the top.
export function stepName() {
  if (!history.state?.step) history.replaceState({ step: `${Date.now()} ${Math.random()}` }, "");
  return history.state.step;
}

// Call this before a pane is hidden, or shows something else.
export function rememberScrolling() {
  for (const [pane, name] of showing) {
    if (!pane.offsetParent) continue;
    positions.delete(name); // the latest come last
    positions.set(name, pane.scrollTop);
  }
}

// Says what a pane now shows, and scrolls it to where that was left. Returns false if it has not been seen before.
export function resumeScrolling(pane, name) {
  showing.set(pane, name);
  pane.scrollTop = positions.get(name) ?? 0;
  return positions.has(name);
}

addEventListener("pagehide", () => {
  rememberScrolling();
  sessionStorage.setItem("scrolled", JSON.stringify([...positions].slice(-MAX_REMEMBERED)));
});
