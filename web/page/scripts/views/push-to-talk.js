import { held } from "../call/call.js";
import { $ } from "../dom.js";

const TAIL_MS = 250; // people let go on their last syllable

const button = $("#hold");
let releasing;

function press() {
  clearTimeout(releasing);
  held.value = true;
}

function release() {
  clearTimeout(releasing);
  releasing = setTimeout(() => (held.value = false), TAIL_MS);
}

/** The space bar is the button, unless the focus is somewhere that has its own use for it. */
function isTalkKey({ code, target }) {
  const taken = target !== button && target.closest("input, button, a, dialog");
  return code === "Space" && !button.hidden && !taken;
}

button.addEventListener("pointerdown", (event) => {
  button.setPointerCapture(event.pointerId);
  press();
});
button.addEventListener("lostpointercapture", release);
button.addEventListener("contextmenu", (event) => event.preventDefault());

// Enter and screen readers can only click, so for them the button latches.
button.addEventListener("click", ({ detail }) => {
  if (detail === 0) (held.value ? release : press)();
});

addEventListener("keydown", (event) => {
  if (!isTalkKey(event)) return;
  event.preventDefault();
  press();
});
addEventListener("keyup", (event) => {
  if (isTalkKey(event)) event.preventDefault();
  if (event.code === "Space") release();
});
addEventListener("blur", release);
