// The moon, what it is doing, and the buttons that start, mute and end a call.

import * as call from "../call/call.js";
import { loudnessMeter } from "../call/loudness.js";
import { watch } from "../cell.js";
import { pushToTalk } from "../choices.js";
import { $, announce, fill, onSingleClick } from "../dom.js";
import { language, strings } from "../language.js";
import { report } from "../troubles.js";
import { isDead } from "./dead-microphone.js";

const REST_MS = 600; // longer than a double tap, which not every phone counts as one

const { state, muted, held, voice, microphone } = call;
const moon = $("#moon");
const followLoudness = loudnessMeter((level) => moon.style.setProperty("--level", level));

// Nothing that opens the microphone acts on the second half of a double press.
onSingleClick($("#start"), () => {
  if (!$("#start").ariaDisabled) call.start({ withMicrophone: true });
});
onSingleClick($("#end"), () => {
  $("#start").ariaDisabled = true;
  setTimeout(() => ($("#start").ariaDisabled = null), REST_MS);
  call.end();
});
onSingleClick($("#mute"), () => (muted.value = !muted.value));
onSingleClick($("#use-microphone"), () => microphone.open().catch(report));

/** The page never says "Listening" while nothing can be heard. */
function shownState() {
  if (state.value !== "listening") return state.value;
  if (!microphone.track.value) return "typing";
  if (pushToTalk.value && !held.value) return "waiting";
  if (!pushToTalk.value && muted.value) return "muted";
  return isDead.value ? "unheard" : "listening";
}

watch([state, muted, held, pushToTalk, microphone.track, isDead, language], () => {
  const calling = state.value !== "idle";
  const hearing = Boolean(microphone.track.value);
  const focused = document.activeElement;
  const [name, hint] = strings().states[shownState()];

  $("#talk").classList.toggle("calling", calling);
  moon.dataset.state = shownState();
  fill(document, { "#state": name, "#state-hint": hint });
  $("#start").hidden = calling;
  $("#end").hidden = !calling;
  $("#use-microphone").hidden = !call.isLive() || hearing;
  $("#mute").hidden = !hearing || pushToTalk.value;
  $("#mute").ariaPressed = muted.value;
  $("#talk-key").hidden = !hearing || !pushToTalk.value;
  $("#hold").ariaPressed = held.value;
  if (focused.hidden) successorOf(focused)?.focus();
});

/** The button that takes the place of one that has gone. */
function successorOf({ id }) {
  if (id === "start") return $("#end");
  if (id === "end") return $("#start");
  if (id === "use-microphone") return $(pushToTalk.value ? "#hold" : "#mute");
}

// The microphone opens a moment after Start, which left the focus on End.
microphone.track.onChange((track) => {
  if (track && pushToTalk.value && document.activeElement === $("#end")) $("#hold").focus();
});

watch([state, voice, microphone.track], () => {
  followLoudness(state.value === "speaking" ? voice.value : microphone.track.value);
});

// Turns are heard, not announced: a screen reader would talk over them.
state.onChange((now) => call.isLive() || announce(strings().states[now][0]));
call.event.onChange(({ event }) => event === "call_started" && announce(strings().connected));
