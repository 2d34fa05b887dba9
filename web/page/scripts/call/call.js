// A conversation, from the first dial to hanging up, over as many lines as it takes.

import { signedOut } from "../api.js";
import { Cell, watch } from "../cell.js";
import { pushToTalk, speed } from "../choices.js";
import { language } from "../language.js";
import { sleep, whenReady } from "../server.js";
import { report, resolve, Trouble, troubles } from "../troubles.js";
import { Line } from "./line.js";
import { Microphone } from "./microphone.js";

const RESUME_MS = 60_000; // as long as the server keeps a dropped conversation
const REDIAL_MS = 1500;
const LAST_WORDS = ["signed_out", "replaced", "closing"]; // after these, a redial is unwelcome

/** idle, connecting, reconnecting, or the agent's own state: listening, thinking, speaking. */
export const state = new Cell("idle");
export const muted = new Cell(false);
export const held = new Cell(false);
export const voice = new Cell(null);
/** The latest event of web/events.py or memory/events.py. */
export const event = new Cell(null);
export const microphone = new Microphone();

export const isLive = () => ["listening", "thinking", "speaking"].includes(state.value);

let call = null;
let line = null;

export async function start({ withMicrophone }) {
  if (call) return;
  const { signal } = (call = new AbortController());
  troubles.value = [];
  state.value = "connecting";
  try {
    if (withMicrophone) await microphone.open();
    let conversationId = await dial(signal, null);
    for (;;) {
      await line.closed;
      signal.throwIfAborted();
      state.value = "reconnecting";
      conversationId = await redial(signal, conversationId);
    }
  } catch (trouble) {
    if (!signal.aborted) fail(trouble);
  }
}

export async function end() {
  const last = line;
  call?.abort();
  call = line = voice.value = null;
  microphone.close();
  muted.value = held.value = false;
  state.value = "idle";
  resolve("autoplay");
  await last?.hangUp();
}

/** Sends a message of web/line.py, calling first if need be. Returns whether it went. */
export async function send(message) {
  start({ withMicrophone: false });
  while (call && !isLive()) await state.changed();
  return line?.send(message) ?? false;
}

function fail(trouble) {
  end();
  report(trouble);
}

async function dial(signal, conversationId) {
  const { ice_servers, lang } = await whenReady(signal);
  let started;
  const attempt = (line = new Line(ice_servers, (news) => {
    if (news.event === "call_started") started = news;
    receive(news);
  }));
  try {
    attempt.transmit(microphone.track.value);
    await attempt.dial({ lang, conversation_id: conversationId });
    signal.throwIfAborted();
  } catch (trouble) {
    attempt.close();
    throw trouble;
  }
  if (conversationId && !started.resumed) report(new Trouble("not_resumed"));
  return started.conversation_id;
}

async function redial(signal, conversationId) {
  const deadline = Date.now() + RESUME_MS;
  while (Date.now() < deadline) {
    try {
      return await dial(signal, conversationId);
    } catch {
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
      line.send({ type: "speed", value: speed.value });
      if (held.value) line.send({ type: "hold", held: true });
      state.value = "listening";
      break;
    case "state":
      state.value = news.state;
      break;
    case "transcript_final":
      resolve("chat_failed", "hearing_failed", "speech_failed", "too_fast");
      break;
    case "error":
      receiveFailure(news);
  }
}

function receiveFailure({ source, reason, message }) {
  const ofTheLine = source === "server" || source === "message";
  const trouble = new Trouble(ofTheLine ? reason : `${source}_failed`, { detail: message });
  if (source === "server" && LAST_WORDS.includes(reason)) fail(trouble);
  else report(trouble);
  if (reason === "signed_out") signedOut.value = true;
}

watch([microphone.track, muted, pushToTalk, held], () => {
  const track = microphone.track.value;
  if (track) track.enabled = pushToTalk.value ? held.value : !muted.value;
});
microphone.track.onChange((track) => line?.transmit(track));
speed.onChange((value) => line?.send({ type: "speed", value }));
held.onChange((value) => line?.send({ type: "hold", held: value }));
signedOut.onChange((out) => out && end());
addEventListener("pagehide", end);

// A conversation has one language, so a switch begins another, as muted as this one was.
language.onChange(async () => {
  if (!call) return;
  const withMicrophone = Boolean(microphone.track.value);
  const wasMuted = muted.value;
  await end();
  muted.value = wasMuted;
  start({ withMicrophone });
});
