// Nobody touches a phone while talking to it, and one that falls asleep drops the call.

import { state } from "../call/call.js";

let lock = null;

function update() {
  if (state.value !== "idle" && !document.hidden) {
    lock ??= navigator.wakeLock?.request().catch(() => null); // refused on a low battery
  } else {
    lock?.then((granted) => granted?.release());
    lock = null;
  }
}

state.onChange(update);
document.addEventListener("visibilitychange", update);
