// The conversation in writing: what was heard, and what was really played.

import { lockout } from "../api.js";
import * as call from "../call/call.js";
import { $, build } from "../dom.js";
import { strings } from "../language.js";
import { status } from "../server.js";

const MAX_LINES = 200;
const NEAR_THE_END_PX = 48;

const log = $("#captions");
let speaking = null; // the agent's line that is still growing
let spoken = null; // the language of this call's latest conversation
let pinned = true; // whether the reader is at the end, and wants to stay there

function addLine(kind, speaker) {
  const line = build("line");
  line.classList.add(kind);
  line.lang = spoken;
  $(".speaker", line).textContent = `${speaker}: `;
  log.append(line);
  if (log.childElementCount > MAX_LINES) log.firstElementChild.remove();
  return line;
}

const lineOf = (turnId) => $(`[data-turn="${CSS.escape(turnId)}"]`, log);

/** The start of a sentence gives way to the whole, and so does the reply that cut in on it. */
function withdraw(start) {
  if (start?.nextElementSibling?.matches(".agent")) start.nextElementSibling.remove();
  start?.remove();
}

function hear({ turn_id, text, continues }, partial) {
  if (continues) withdraw(lineOf(continues));
  const line = lineOf(turn_id) ?? addLine("user", strings().you);
  line.dataset.turn = turn_id;
  line.classList.toggle("partial", partial);
  $(".words", line).textContent = text;
  if (!text) line.remove();
  // Typed text is taken at once, so it comes before speech that is still being heard.
  if (!partial) log.append(...log.querySelectorAll(".partial"));
}

const agentLine = () => (speaking ??= addLine("agent", status.value.name));

function extend(text) {
  const words = $(".words", agentLine());
  words.textContent = [words.textContent, text].filter(Boolean).join(strings(spoken).sentenceGap);
}

/** `played` replaces the captions, which run ahead of the sound by up to a sentence. */
function finish(played, interrupted) {
  if (!speaking && !played) return;
  const line = agentLine();
  if (played !== undefined) $(".words", line).textContent = played;
  $(".cut", line).hidden = !interrupted;
  speaking = null;
}

function begin({ lang }) {
  if (spoken && spoken !== lang) {
    const divider = build("divider");
    divider.lang = lang;
    divider.textContent = strings(lang).switched;
    log.append(divider);
  }
  spoken = lang;
}

const HANDLERS = {
  call_started: begin,
  transcript_partial: (event) => hear(event, true),
  transcript_final: (event) => hear(event, false),
  caption: ({ text }) => extend(text),
  confirmation_started: () => agentLine().classList.add("confirmation"),
  confirmation_finished: ({ text }) => finish(text, false),
  confirmation_interrupted: ({ text }) => finish(text, true),
  reply_finished: ({ text, interrupted }) => finish(text, interrupted),
  announcement_finished: ({ text, interrupted }) => finish(text, interrupted),
};

function keepPinned() {
  if (pinned) log.scrollTop = log.scrollHeight;
}

call.event.onChange((event) => {
  if (!HANDLERS[event.event]) return;
  pinned = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PX;
  HANDLERS[event.event](event);
  keepPinned();
});

call.state.onChange((state) => {
  if (call.isLive()) return;
  finish(undefined, true);
  for (const unfinished of log.querySelectorAll(".partial")) unfinished.remove();
  if (state === "idle") spoken = null;
  else if (!spoken) log.replaceChildren(); // a new call
});

new ResizeObserver(keepPinned).observe(log);
lockout.onChange(() => log.replaceChildren());
