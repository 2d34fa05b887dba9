// Typed words stay in the box until the agent shows that it has them. Only the user sends twice.

import { lockout } from "../api.js";
import * as call from "../call/call.js";
import { $, isConverting } from "../dom.js";
import { report, resolve, Trouble } from "../troubles.js";

const PATIENCE_MS = 8000;

const form = $("#composer");
const input = $("#message");
let submissions = 0;
let sent = null; // the latest message, until its transcript comes
let waiting = null; // a timer, while that may still be on its way
let draft = ""; // kept out of sight while the window is locked out

input.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && isConverting(event)) event.preventDefault();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = input.value;
  if (waiting || !typed.trim()) return;
  const submission = ++submissions;
  if (!(await call.connect())) return;
  // Connecting takes time, in which the user may have thought better of it.
  if (submission !== submissions || !input.value.startsWith(typed)) return;
  sent = { id: String(submission), typed };
  resolve("unconfirmed");
  call.send({ type: "say", id: sent.id, text: typed.trim() });
  waiting = setTimeout(giveUp, PATIENCE_MS);
  form.ariaBusy = true;
});

function stopWaiting() {
  clearTimeout(waiting);
  waiting = form.ariaBusy = null;
}

function giveUp() {
  stopWaiting();
  report(new Trouble("unconfirmed"));
}

call.event.onChange(({ event, message_id, source }) => {
  if (event === "error" && source === "message") stopWaiting(); // refused, as its notice says
  if (event !== "transcript_final" || !sent || message_id !== sent.id) return;
  if (input.value.startsWith(sent.typed)) input.setRangeText("", 0, sent.typed.length);
  sent = null;
  stopWaiting();
  resolve("unconfirmed");
});

call.state.onChange(() => waiting && !call.isLive() && giveUp());

// A lockout ends only for the user whose window this is.
lockout.onChange((reason) => {
  draft ||= input.value;
  input.value = reason ? "" : draft;
  if (!reason) draft = "";
});
