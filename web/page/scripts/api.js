// The server's routes. Their bodies are in web/protocol/api.py.

import { Cell } from "./cell.js";
import { Trouble } from "./troubles.js";

const TIMEOUT_MS = 15_000;
const LOCKOUTS = ["signed_out", "other_user"];
const GONE = [502, 504]; // a proxy's statuses
const NO_LINE = ["busy", "not_ready", "closing"];

/** Whose window this is. All windows share one cookie, so each request says whom it means. */
export const user = new Cell(null);
/** Why the server won't act for that user, if it won't. Any request may be the one to find out. */
export const lockout = new Cell(null);
/** Among several servers, the one that has this window's call, until it can't go on with it. */
export const server = new Cell(null);

function address(path, query) {
  const parameters = new URLSearchParams(query);
  if (user.value) parameters.set("user", user.value);
  if (server.value) parameters.set("server", server.value);
  return `/api/${path}?${parameters}`;
}

async function request(method, url, body, read = (response) => response.text()) {
  const asked = server.value;
  let response, problem;
  try {
    response = await fetch(url, {
      method,
      headers: body ? { "Content-Type": "application/json" } : {},
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return await read(response);
    problem = await response.json();
  } catch {
    // No answer, half of one, or a proxy's.
  }
  const isOutOfService = GONE.includes(response?.status) || NO_LINE.includes(problem?.reason);
  if (isOutOfService && server.value === asked) server.value = null;
  if (LOCKOUTS.includes(problem?.reason)) lockout.value = problem.reason;
  throw new Trouble(problem?.reason ?? "server_gone", { detail: problem?.message, displaces: problem?.displaces });
}

const json = (response) => response.json();
const blob = (response) => response.blob();
const candidate = (id, verb) => address(`candidates/${encodeURIComponent(id)}/${verb}`);
const preference = (id) => address(`preferences/${encodeURIComponent(id)}`);

export const api = {
  // As whoever the link says, and at the server that it names.
  signIn: (token, at) => request("POST", `/api/session${at ? `?server=${encodeURIComponent(at)}` : ""}`, { token }),
  signOut: () => request("DELETE", address("session")),
  status: (lang) => request("GET", address("status", { lang }), null, json),
  prepare: (lang) => request("POST", address("prepare"), { lang }),
  offer: (offer) => request("POST", address("offer"), offer, json),
  memory: (lang) => request("GET", address("memory", { lang }), null, json),
  export: (format) => request("GET", address("memory/export", { format }), null, blob),
  accept: (id) => request("POST", candidate(id, "accept")),
  reject: (id) => request("POST", candidate(id, "reject")),
  amend: (id, typed) => request("POST", candidate(id, "amend"), typed, json),
  add: (typed) => request("POST", address("preferences"), typed, json),
  edit: (id, typed) => request("PATCH", preference(id), typed, json),
  forget: (id) => request("DELETE", preference(id)),
  forgetAll: () => request("DELETE", address("preferences")),
  setPaused: (paused) => request("PUT", address("memory/paused"), { paused }),
  memoryStream: (lang) => new EventSource(address("memory/stream", { lang })),
};
