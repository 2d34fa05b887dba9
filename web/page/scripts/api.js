// The server's routes. Their bodies are in web/api.py.

import { Cell } from "./cell.js";
import { Trouble } from "./troubles.js";

const TIMEOUT_MS = 15_000;

/** Whether the server wants a sign-in. Any request may be the one that finds out. */
export const signedOut = new Cell(false);

async function request(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: body && { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  if (!answer?.reason) throw new Trouble("server_gone"); // no answer, or a proxy's
  if (answer.reason === "signed_out") signedOut.value = true;
  throw new Trouble(answer.reason, { detail: answer.message });
}

export const api = {
  signIn: (token) => request("POST", "session", { token }),
  signOut: () => request("DELETE", "session"),
  status: (lang) => request("GET", `status?lang=${lang}`),
  prepare: (lang) => request("POST", "prepare", { lang }),
  offer: (offer) => request("POST", "offer", offer),
  memory: (lang) => request("GET", `memory?lang=${lang}`),
  accept: (id) => request("POST", `candidates/${encodeURIComponent(id)}/accept`),
  reject: (id) => request("POST", `candidates/${encodeURIComponent(id)}/reject`),
  forget: (id) => request("DELETE", `preferences/${encodeURIComponent(id)}`),
  forgetAll: () => request("DELETE", "preferences"),
  setPaused: (paused) => request("PUT", "memory/paused", { paused }),
  memoryStream: (lang) => new EventSource(`/api/memory/stream?lang=${lang}`),
};
