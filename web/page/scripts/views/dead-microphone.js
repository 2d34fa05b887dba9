// Says when the call's microphone gives no sound, having opened it afresh once.
// It never turns to another one by itself: this one may have been muted on purpose.

import { microphone, state } from "../call/call.js";
import { measure } from "../call/loudness.js";
import { Silence, TICK_MS } from "../call/silence.js";
import { Cell } from "../cell.js";
import { $, announce } from "../dom.js";
import { strings } from "../language.js";
import { report, resolve, Trouble } from "../troubles.js";

const REASONS = { dead: "microphone_silent", blocked: "microphone_muted" };

/** One of `Silence`'s verdicts, or blocked: the system says that it has muted the microphone. */
const verdict = new Cell("alive");
export const isDead = new Cell(false);

let silence = null;
let device = null;
let stop = null;

function judge(track, decibels) {
  if (!track.enabled || track.readyState === "ended") return; // muted on the page, or being replaced
  if (track.muted) {
    silence = new Silence(); // these zeros are explained, and are no sign of a gate
    verdict.value = "blocked";
    return;
  }
  // An echo canceller may let nothing through while the agent speaks.
  const heard = silence.hear(decibels, { excused: state.value !== "listening" });
  if (isDead.value && heard === "alive") announce(strings().microphoneBack);
  verdict.value = heard;
}

microphone.track.onChange((track) => {
  stop?.();
  const next = track && `${track.getSettings().deviceId} ${track.label}`;
  if (next !== device) {
    device = next;
    silence = new Silence();
    verdict.value = "alive";
  }
  stop = track && measure(track, TICK_MS, (decibels) => judge(track, decibels));
});

verdict.onChange((now) => {
  isDead.value = now in REASONS;
  resolve(...Object.values(REASONS));
  if (now === "suspect") microphone.reopen();
  if (isDead.value) report(new Trouble(REASONS[now], { remedy: () => $("#settings").showModal() }));
});
