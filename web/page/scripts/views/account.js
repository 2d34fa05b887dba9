// Signing in and out. A link carries its token in the fragment, which reaches no server's log.

import { api, lockout, user } from "../api.js";
import { Cell, watch } from "../cell.js";
import { $, announce, fill } from "../dom.js";
import { language, strings } from "../language.js";
import { follow, status } from "../server.js";
import { report, Trouble, troubles } from "../troubles.js";

const DEAD = ["bad_link", "bad_request"];

/** Tells this browser's other windows that the cookie has changed. */
const windows = new BroadcastChannel("oboete.session");
const refusal = new Cell(null);

const fragmentOf = (link) => new URLSearchParams(link.split("#")[1]);
const isDead = (trouble) => DEAD.includes(trouble.reason);

/** `link` may also be a bare token. */
async function signIn(link) {
  const fragment = fragmentOf(link);
  try {
    await api.signIn(fragment.get("token") ?? link, fragment.get("server"));
  } catch (trouble) {
    return refuse(trouble, link);
  }
  windows.postMessage(null);
  if (user.value) return location.reload(); // so that nothing of the last user stays on the page
  refusal.value = null;
  $("#link").value = "";
  follow();
}

function refuse(trouble, link) {
  refusal.value = trouble;
  if (isDead(trouble)) follow();
  else $("#link").value = link; // it may be good, and the address no longer holds it
}

/** Signs in with the address's token if it has one, and otherwise shows what the server allows. */
export function arrive() {
  const link = location.href;
  if (!fragmentOf(link).get("token")) return follow();
  history.replaceState(null, "", location.pathname + location.search);
  return signIn(link);
}

addEventListener("hashchange", arrive);
windows.addEventListener("message", follow);

$("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  refusal.value = null;
  signIn($("#link").value.trim());
});

$("#reload").addEventListener("click", () => location.reload());

$("#sign-out").addEventListener("click", () => {
  $("#settings").close();
  api.signOut().then(() => {
    windows.postMessage(null);
    location.reload();
  }, report);
});

// A dead link signs nobody out.
status.onChange((fresh) => {
  if (!fresh || !refusal.value || !isDead(refusal.value)) return;
  refusal.value = null;
  report(new Trouble("bad_link", { detail: fresh.user }));
});

lockout.onChange(() => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  announce("");
});

watch([lockout, status, troubles, refusal, language], () => {
  const text = strings();
  const displaced = lockout.value === "other_user";
  // Whoever opened a link that could not be checked is not shown the last user's page instead.
  const outside = Boolean(lockout.value || (refusal.value && !isDead(refusal.value)));
  $("#sign-in").hidden = !outside;
  $("#home").hidden = outside || !(status.value || troubles.value.length > 0);
  $("#reload").hidden = !displaced;
  $("#account").hidden = !status.value;
  fill(document, {
    "#sign-in-title": displaced ? text.otherUserTitle : text.signInTitle,
    "#sign-in-help": displaced ? text.otherUserHelp : text.signInHelp,
    "#sign-in-refusal": refusal.value ? explain(refusal.value) : "",
    "#user": status.value ? text.signedInAs(status.value.user) : "",
  });
});

function explain(trouble) {
  if (isDead(trouble)) return strings().badLink;
  return [trouble.wording.title, strings().signInAgain].join(strings().sentenceGap);
}
