// Signing in and out. A link carries its token in the fragment, which reaches no server's log.

import { api, signedOut } from "../api.js";
import { Cell, watch } from "../cell.js";
import { $, fill } from "../dom.js";
import { language, strings } from "../language.js";
import { follow, status } from "../server.js";
import { report, troubles } from "../troubles.js";

const refusal = new Cell(null);

const tokenIn = (link) => new URLSearchParams(link.split("#")[1]).get("token");

async function signIn(token) {
  refusal.value = null;
  try {
    await api.signIn(token);
    location.reload(); // so that nothing of the last user stays on the page
  } catch (trouble) {
    refusal.value = trouble;
    signedOut.value = true;
  }
}

/** Signs in with the address's token if it has one, and otherwise shows what the server allows. */
export function arrive() {
  const token = tokenIn(location.hash);
  if (!token) return follow();
  history.replaceState(null, "", location.pathname + location.search);
  return signIn(token);
}

addEventListener("hashchange", arrive);

$("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const pasted = $("#link").value.trim();
  signIn(tokenIn(pasted) ?? pasted);
});

$("#sign-out").addEventListener("click", () => {
  $("#settings").close();
  api.signOut().then(() => location.reload(), report);
});

signedOut.onChange(() => (troubles.value = []));

watch([signedOut, status, troubles, refusal, language], () => {
  const answered = status.value || troubles.value.length > 0;
  $("#sign-in").hidden = !signedOut.value;
  $("#home").hidden = signedOut.value || !answered;
  $("#account").hidden = !status.value?.signed_in;
  fill(document, {
    "#user": status.value ? strings().signedInAs(status.value.user) : "",
    "#sign-in-refusal": refusal.value ? explain(refusal.value) : "",
  });
});

function explain({ reason, wording }) {
  return ["server_gone", "too_fast"].includes(reason) ? wording.advice : strings().badLink;
}
