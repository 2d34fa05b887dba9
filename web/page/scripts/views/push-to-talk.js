// The microphone is live while a finger, the mouse or a key is down, and at no other time.

import { held, state } from "../call/call.js";
import { pushToTalk } from "../choices.js";
import { $, announce } from "../dom.js";
import { strings } from "../language.js";

const TAIL_MS = 250; // people let go on their last syllable

const button = $("#hold");
const holders = new Set(); // the ids of pointers, and the codes of keys
const takenKeys = new Set(); // each stays ours until it comes up, even if the call ends first
let releasing;

function press(holder) {
  clearTimeout(releasing);
  holders.add(holder);
  held.value = true;
}

function release(holder) {
  if (!holders.delete(holder) || holders.size > 0) return;
  releasing = setTimeout(() => (held.value = false), TAIL_MS);
}

/** For when the page may never hear of the release. */
function releaseAll() {
  holders.clear();
  held.value = false;
}

/** The space bar talks even from another button, which Enter still presses. */
function isTalkKey({ key, target }) {
  if (!pushToTalk.value || state.value === "idle") return false;
  return key === " " ? !target.closest("input, select, .editor, dialog") : key === "Enter" && target === button;
}

button.addEventListener("pointerdown", ({ button: which, ctrlKey, pointerId }) => {
  if (which !== 0 || ctrlKey) return; // a context menu swallows the release
  button.setPointerCapture(pointerId);
  press(pointerId);
});
addEventListener("lostpointercapture", ({ pointerId }) => release(pointerId));
button.addEventListener("contextmenu", (event) => event.preventDefault());

// A click that no pointer made, as a screen reader's, has no length to talk in.
button.addEventListener("click", ({ detail }) => detail === 0 && announce(strings().holdHelp));

addEventListener("keydown", (event) => {
  if (event.metaKey) return releaseAll(); // macOS reports no key's release while Command is down
  if (!event.repeat) {
    takenKeys.delete(event.code);
    if (!isTalkKey(event)) return;
    takenKeys.add(event.code);
    press(event.code);
  }
  if (takenKeys.has(event.code)) event.preventDefault();
});
addEventListener("keyup", (event) => {
  if (takenKeys.delete(event.code)) event.preventDefault();
  release(event.code);
});

addEventListener("blur", releaseAll);
document.addEventListener("visibilitychange", releaseAll);
pushToTalk.onChange(releaseAll);
state.onChange((now) => now === "idle" && releaseAll());
