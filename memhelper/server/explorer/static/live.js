// Asks the server whether the scope has changed, for as long as the tab can be seen.

const BEAT = 2000; // milliseconds
const SLOW_BEAT = 15000;
// The pause after some work is at least this many times as long as the work, so a large store keeps no server busy.
const REST = 8;
const SLOW_REST = 50;

// `look(isSlowBeat)` runs on each beat, never twice at once. A slow beat is for what no checksum covers, such as code.
export function keepLooking(look) {
  let timer;
  let isLooking = false;
  let slowBeatAt = performance.now() + SLOW_BEAT;

  async function beat() {
    clearTimeout(timer);
    if (document.hidden || isLooking) return;
    const start = performance.now();
    const isSlowBeat = start >= slowBeatAt;
    isLooking = true;
    try {
      await look(isSlowBeat);
    } finally {
      isLooking = false;
      const end = performance.now();
      // One slow answer, as from a server that is starting, must not stop the page for minutes.
      if (isSlowBeat) slowBeatAt = end + between(SLOW_BEAT, SLOW_REST * (end - start), 8 * SLOW_BEAT);
      timer = setTimeout(beat, between(BEAT, REST * (end - start), 4 * BEAT));
    }
  }

  document.addEventListener("visibilitychange", beat);
  timer = setTimeout(beat, BEAT);
}

const between = (least, value, most) => Math.min(Math.max(least, value), most);
