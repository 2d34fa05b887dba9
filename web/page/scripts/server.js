// Keeps the page in step with the server: its status, and the user's memory as it changes.

import { api, lockout, server, user } from "./api.js";
import { Cell } from "./cell.js";
import { language } from "./language.js";
import { latestTrouble, report, resolve, Trouble } from "./troubles.js";

const POLL_MS = 500;
const RETRY_MS = 1000;
const OUTAGES = ["server_gone", "memory_failed"];

export const status = new Cell(null);
export const memory = new Cell(null);

/** Undefined for what was saved under a kind that is not in use any more. */
export const kindOf = (key) => status.value?.kinds.find((kind) => kind.key === key);

export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** What the server has found wrong with the settings of a remote model. */
export const problemIn = ({ chat, extractor }) => chat.problem ?? extractor.problem;

async function refreshStatus(signal) {
  const fresh = await api.status(language.value);
  signal.throwIfAborted();
  if (fresh.lang !== language.value) return refreshStatus(signal);
  user.value = fresh.user;
  lockout.value = null;
  if (fresh.readiness.state === "ready") resolve("models_failed");
  return (status.value = fresh);
}

/** Returns a fresh status once the page's language has its models, publishing their progress. */
export async function whenReady(signal) {
  for (let askedFor = null; ; await sleep(POLL_MS)) {
    const fresh = await refreshStatus(signal);
    const { state, detail } = fresh.readiness;
    if (state === "ready") return fresh;
    if (askedFor !== fresh.lang || state === "absent") await api.prepare((askedFor = fresh.lang));
    else if (state === "failed") throw new Trouble("models_failed", { detail, remedy: follow });
  }
}

let following = new AbortController();
let retrying;
const obstacles = new Set(); // what `follow` ran into, and so knows the end of

/** Starts afresh: after a sign-in, a change of language or of server, or a break in the stream. */
export async function follow() {
  clearTimeout(retrying);
  following.abort();
  const { signal } = (following = new AbortController());
  try {
    const { readiness } = await refreshStatus(signal);
    await api.memory(language.value); // the stream never says why it failed, and this does
    signal.throwIfAborted();
    resolve("server_gone", "models_failed", ...obstacles);
    obstacles.clear();
    // A hidden tab lets go of its stream, since a browser allows only six to one server.
    if (!document.hidden) streamMemory(signal);
    if (readiness.state !== "ready") await prepare(signal);
    await pollWhileAmiss(signal);
  } catch (trouble) {
    if (signal.aborted || lockout.value) return;
    obstacles.add(trouble.reason);
    report(trouble);
    followSoon();
  }
}

function followSoon() {
  clearTimeout(retrying);
  retrying = setTimeout(follow, RETRY_MS);
}

/** A failed load is not tried again on a timer, since each try may download a gigabyte. */
async function prepare(signal) {
  try {
    await whenReady(signal);
  } catch (trouble) {
    if (trouble.reason !== "models_failed") throw trouble;
    report(trouble);
  }
}

const isSettled = (now) => now.readiness.state === "ready" && now.chat_model.state === "ready" && !problemIn(now);

/** The status is not pushed, and a notice must not outlast its cause. */
async function pollWhileAmiss(signal) {
  for (;;) {
    await (isSettled(status.value) ? status.changed() : sleep(RETRY_MS));
    signal.throwIfAborted();
    if (!isSettled(status.value)) await refreshStatus(signal);
  }
}

const contents = ({ pending, saved, paused }) =>
  JSON.stringify([pending.map(({ candidate_id }) => candidate_id), saved.map(({ id }) => id), paused]);

function streamMemory(signal) {
  const stream = api.memoryStream(language.value);
  signal.addEventListener("abort", () => stream.close());
  stream.onmessage = ({ data }) => {
    const view = JSON.parse(data);
    // A file that is full or locked can still be read, so only a change shows that it is well.
    if (memory.value && contents(memory.value) !== contents(view)) resolve("memory_failed");
    memory.value = { ...view, receivedAt: Date.now() };
  };
  stream.onerror = () => {
    stream.close();
    followSoon();
  };
}

language.onChange(follow);
server.onChange(follow);
document.addEventListener("visibilitychange", follow);
latestTrouble.onChange(({ reason }) => OUTAGES.includes(reason) && followSoon());
lockout.onChange((reason) => {
  if (!reason) return;
  following.abort();
  status.value = memory.value = null;
  followSoon(); // once more, since the request may have crossed with a sign-in in another window
});
