// Keeps the page in step with the server: its status, and the user's memory as it changes.

import { api, signedOut } from "./api.js";
import { Cell } from "./cell.js";
import { language } from "./language.js";
import { report, resolve, Trouble } from "./troubles.js";

const POLL_MS = 500;
const RETRY_MS = 2000;

export const status = new Cell(null);
export const memory = new Cell(null);

export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** Returns a fresh status once this language's models are ready, publishing their progress. */
export async function whenReady(signal) {
  const lang = language.value;
  for (let asked = false; ; asked = true) {
    const fresh = await api.status(lang);
    signal.throwIfAborted();
    status.value = fresh;
    const { state, detail } = fresh.readiness;
    if (state === "ready") return fresh;
    if (state === "failed" && asked) throw new Trouble("models_failed", { detail, remedy: follow });
    if (!asked) await api.prepare(lang);
    await sleep(POLL_MS);
  }
}

let following = new AbortController();

/** Starts afresh: after a sign-in, a change of language, or a break in the stream. */
export async function follow() {
  following.abort();
  // A hidden tab lets go of its stream, since a browser allows only six to one server.
  if (document.hidden) return;
  following = new AbortController();
  const { signal } = following;
  const retry = () => sleep(RETRY_MS).then(() => signal.aborted || signedOut.value || follow());

  try {
    // The stream never says why it failed, so first ask in a way that does.
    const [fresh] = await Promise.all([api.status(language.value), api.memory(language.value)]);
    signal.throwIfAborted();
    status.value = fresh;
    signedOut.value = false;
    resolve("server_gone", "models_failed");
    streamMemory(signal, retry);
    if (fresh.readiness.state !== "ready") await whenReady(signal);
  } catch (trouble) {
    if (signal.aborted) return;
    report(trouble);
    if (trouble.reason !== "models_failed") retry();
  }
}

function streamMemory(signal, retry) {
  const stream = api.memoryStream(language.value);
  signal.addEventListener("abort", () => stream.close());
  stream.onmessage = ({ data }) => {
    memory.value = { ...JSON.parse(data), receivedAt: Date.now() };
  };
  stream.onerror = () => {
    stream.close();
    retry();
  };
}

language.onChange(follow);
document.addEventListener("visibilitychange", follow);
signedOut.onChange((out) => {
  if (!out) return;
  following.abort();
  status.value = memory.value = null;
});
