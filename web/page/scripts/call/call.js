// A conversation, from the first dial to hanging up, over as many lines as it takes.

import { lockout, server } from "../api.js";
import { Cell, watch } from "../cell.js";
import { patience, pushToTalk, speed } from "../choices.js";
import { language } from "../language.js";
import { sleep, status, whenReady } from "../server.js";
import { report, resolve, Trouble, troubles } from "../troubles.js";
import { Line } from "./line.js";
import { Microphone } from "./microphone.js";

const RESUME_MS = 60_000; // as long as the server keeps a dropped conversation
const REDIAL_MS = 1000;

/** idle, connecting, reconnecting, or the agent's own state: listening, thinking, speaking. */
export const state = new Cell("idle");
export const muted = new Cell(false);
export const held = new Cell(false);
export const voice = new Cell(null);
/** The latest event of web/protocol/events.py or memory/oboete_memory/events.py, with the `lang` of its line. */
export const event = new Cell(null);
export const microphone = new Microphone();

export const isLive = () => ["listening", "thinking", "speaking"].includes(state.value);

let call = null;
let line = null;
let device = null; // the name of the microphone that was last open
let conversation = null; // its id and its language, to take it up again on another line

export async function start({ withMicrophone }) {
  if (call) return;
  const { signal } = (call = new AbortController());
  // A new call is a new try at everything but the server's settings.
  troubles.value = troubles.value.filter(({ reason }) => reason === "backend_problem");
  state.value = "connecting";
  try {
    if (withMicrophone) await microphone.open();
    await dial(signal);
    for (;;) {
      await line.closed;
      signal.throwIfAborted();
      if (isLive()) state.value = "reconnecting";
      await redial(signal);
    }
  } catch (trouble) {
    if (!signal.aborted) fail(trouble);
  }
}

export async function end() {
  const last = line;
  call?.abort();
  call = line = conversation = voice.value = server.value = null;
  microphone.close();
  muted.value = held.value = false;
  state.value = "idle";
  resolve("autoplay", "not_resumed");
  await last?.hangUp();
}

/** Calls, with the microphone off, if need be. Returns whether the line is up. */
export async function connect() {
  start({ withMicrophone: false });
  while (call && !isLive()) await state.changed();
  return isLive();
}

/** Sends a message of web/protocol/call.py. That it was sent does not mean that it will arrive. */
export const send = (message) => line?.send(message);

function fail(trouble) {
  end();
  report(trouble);
}

async function dial(signal) {
  const { ice_servers, lang } = await whenReady(signal);
  const earlier = conversation?.lang === lang ? conversation.id : null;
  const attempt = (line = new Line(ice_servers, (news) => {
    if (news.event === "call_started") {
      conversation = { id: news.conversation_id, lang };
      server.value = news.server ?? null;
      if (earlier && !news.resumed) report(new Trouble("not_resumed"));
    }
    receive({ ...news, lang });
  }));
  try {
    attempt.transmit(microphone.track.value);
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions(); // to choose helplines by
    await attempt.dial({ lang, conversation_id: earlier, time_zone: timeZone });
    signal.throwIfAborted();
  } catch (trouble) {
    attempt.close();
    throw trouble;
  }
}

async function redial(signal) {
  const deadline = Date.now() + RESUME_MS;
  while (Date.now() < deadline) {
    try {
      return await dial(signal);
    } catch (trouble) {
      if (trouble.reason === "models_failed") throw trouble;
      await sleep(REDIAL_MS);
      signal.throwIfAborted();
    }
  }
  throw new Trouble("dropped");
}

function receive(news) {
  event.value = news;
  switch (news.event) {
    case "call_started":
      voice.value = line.voice;
      send({ type: "speed", value: speed.value });
      if (patience.value !== null) send({ type: "patience", value: patience.value });
      if (held.value) send({ type: "hold", held: true });
      state.value = "listening";
      break;
    case "state":
      state.value = news.state;
      break;
    case "voice_changed":
      speed.value = news.speed;
      if (news.patience !== (patience.value ?? status.value.patience)) patience.value = news.patience;
      break;
    case "goodbye":
      end();
      break;
    case "transcript_final":
      resolve("chat_failed", "chat_blocked", "hearing_failed", "speech_failed", "too_fast");
      break;
    case "error":
      if (news.source === "server") receiveFarewell(news);
      else report(new Trouble(reasonFor(news), { detail: news.message }));
  }
}

function reasonFor({ source, reason }) {
  if (source === "message") return reason;
  return source === "chat" && reason === "blocked" ? "chat_blocked" : `${source}_failed`;
}

/** The redial waits for a server that restarts, and finds out who is signed in now. */
function receiveFarewell({ reason, message }) {
  const trouble = new Trouble(reason, { detail: message });
  const neverBegan = reason === "store" && !conversation;
  if (reason === "replaced" || neverBegan) return fail(trouble);
  if (reason !== "signed_out") report(trouble);
  line.close();
}

watch([microphone.track, muted, pushToTalk, held], () => {
  const track = microphone.track.value;
  if (track) track.enabled = pushToTalk.value ? held.value : !muted.value;
});
microphone.track.onChange((track) => {
  line?.transmit(track);
  if (!track || track.label === device) return;
  device = track.label;
  send({ type: "new_microphone" });
});
speed.onChange((value) => send({ type: "speed", value }));
patience.onChange((value) => send({ type: "patience", value }));
held.onChange((value) => send({ type: "hold", held: value }));
lockout.onChange((reason) => reason && end());
addEventListener("pagehide", end);

// A conversation has one language, so a switch begins another. The old one goes on until the new
// language is ready, which may take a long download, or never happen.
watch([status, state], () => {
  const { lang, readiness } = status.value ?? {};
  const switched = isLive() && lang === language.value && lang !== conversation.lang;
  if (!switched || readiness.state !== "ready") return;
  state.value = "connecting";
  line.hangUp();
});
