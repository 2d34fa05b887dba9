// Which models are in use, and so where the user's words go, and what is wrong with them.

import { event } from "../call/call.js";
import { watch } from "../cell.js";
import { $, fill } from "../dom.js";
import { language, strings } from "../language.js";
import { problemIn, status } from "../server.js";
import { latestTrouble, report, resolve, Trouble } from "../troubles.js";

const FAILURES_TO_MENTION = 2; // in a row; one may be bad luck
const PAST_OUTAGES = ["store_away", "store_uncertain"]; // These are told only once it is back.

watch([status, language], () => {
  $("#routes").hidden = $(".colophon").hidden = !status.value;
  if (!status.value) return;
  const text = strings();
  const { chat, extractor, store } = status.value;
  const hosts = [...new Set([chat.host, extractor.host].filter(Boolean))];
  const embedded = chat.kind === "embedded";
  const listening = embedded && chat.model === "listener";
  const model = listening ? text.listener : chat.model;
  const embeddedInUse = listening ? text.listenerInUse : text.embeddedInUse(model);

  fill(document, {
    "#chat-model": text.chattingWith(model),
    "#models-link": embedded ? text.getBetter : text.changeModel,
    "#model-in-use": embedded ? embeddedInUse : text.remoteInUse(chat),
    "#destination": hosts.length ? text.wordsGoTo(hosts) : text.wordsStay[store],
    "#chat-route": chat.host ? text.chatRoute(chat) : text.localRoute({ model }),
    "#extractor-route": extractor.host ? text.extractorRoute(extractor) : text.localRoute(extractor),
  });
  $("#gemini-terms").hidden = chat.kind !== "gemini" && extractor.kind !== "gemini";
});

// Each trouble is reported only as it begins, so that it can be dismissed.
let problem = null;
status.onChange((fresh) => {
  const earlier = problem;
  problem = fresh && problemIn(fresh);
  if (!problem) resolve("backend_problem");
  else if (problem !== earlier) report(new Trouble("backend_problem", { detail: problem }));
});

let failures = 0;
function forgiveExtractor() {
  failures = 0;
  resolve("extractor_failing");
}

event.onChange(({ event, reason, resumed }) => {
  if (event === "extraction_finished" || (event === "call_started" && !resumed)) forgiveExtractor();
  if (event !== "extraction_failed") return;
  if (PAST_OUTAGES.includes(reason)) return;
  if (reason.startsWith("store_")) report(new Trouble("memory_failed"));
  else if (++failures === FAILURES_TO_MENTION) {
    report(new Trouble("extractor_failing", { detail: reason }));
  }
});
// A server that comes back may have other settings.
latestTrouble.onChange(({ reason }) => reason === "server_gone" && forgiveExtractor());
