// Candidates, each waiting for a decision.

import { api } from "../api.js";
import * as call from "../call/call.js";
import { watch } from "../cell.js";
import { $, announce, build, fill, onSingleClick, reconcile } from "../dom.js";
import { strings } from "../language.js";
import { kindOf, memory, status } from "../server.js";
import { report } from "../troubles.js";
import { editors, openEditor } from "./editor.js";

const list = $("#pending");
const key = (candidate) => candidate.candidate_id;
const held = (card) => editors.value.has(card);

function create(candidate) {
  const { candidate_id } = candidate;
  const card = build("card");
  // A fact or a plan asks nothing until it is read out, as one that the user asked for soon is.
  card.classList.toggle("overheard", Boolean(kindOf(candidate.key)?.is_clause));
  $(".correct", card).hidden = !kindOf(candidate.key);
  $("h3", card).id = `candidate-${candidate_id}`;
  for (const button of card.querySelectorAll("button")) {
    button.setAttribute("aria-describedby", $("h3", card).id);
  }
  const decide = (route, outcome) => () => {
    $("#memory-title").focus({ preventScroll: true });
    route(candidate_id).then(() => announce(strings()[outcome]), report);
  };
  onSingleClick($(".approve", card), decide(api.accept, "wasSaved"));
  onSingleClick($(".reject", card), decide(api.reject, "wasDropped"));
  onSingleClick($(".correct", card), () => openEditor(card, $(".correct", card), candidate));
  onSingleClick($(".read", card), async () => {
    if (await call.connect()) call.send({ type: "read", candidate_id });
  });
  return card;
}

function update(card, { description, evidence, displaces, seconds_left }) {
  const { accept, reject } = status.value.phrases;
  const elapsed = (Date.now() - memory.value.receivedAt) / 1000;
  const left = Math.max(0, Math.floor(seconds_left - elapsed));
  const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  card.style.setProperty("--left", Math.min(1, left / (status.value.lifetimes.expiry_minutes * 60)));
  fill(card, {
    ".ask": card.matches(".overheard") ? strings().overheard : strings().ask,
    ".description": description,
    ".evidence": evidence,
    ".displaces": displaces.length ? strings().displaces(displaces) : "",
    ".left": strings().timeLeft(clock),
    ".accept-phrase": accept[0],
    ".reject-phrase": reject[0],
  });
}

// Oldest first, so that a new card never slides under a finger that is about to press Save.
function draw() {
  // Saving a correction makes a new candidate for a moment, which needs no card.
  if ([...list.children].some((card) => editors.value.get(card)?.saving)) return;
  const pending = (status.value && memory.value?.pending) ?? [];
  const added = reconcile(list, pending, { key, create, update, held });
  const newest = added.findLast((card) => !card.matches(".overheard"));
  if (!newest) return;
  announce(strings().proposed($("h3", newest).textContent));
  reveal(newest);
}

/** On a phone the memory is below the fold. The page stays still for someone typing in it. */
function reveal(card) {
  if (document.activeElement.closest(".editor, #finder")) return;
  requestAnimationFrame(() => card.scrollIntoView({ block: "nearest" }));
}

function markReading(candidateId) {
  for (const card of list.children) {
    card.classList.toggle("reading", card.dataset.key === candidateId);
    if (!card.matches(".reading.overheard")) continue;
    card.classList.remove("overheard"); // it is a question now
    reveal(card);
  }
}

watch([memory, status, editors], draw);
setInterval(draw, 1000);
call.event.onChange(({ event, candidate_id }) => {
  if (event === "confirmation_started") markReading(candidate_id);
});
call.state.onChange((state) => state === "speaking" || markReading(null));
