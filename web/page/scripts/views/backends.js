// Which models are in use, and so where the user's words go.

import { watch } from "../cell.js";
import { $, fill } from "../dom.js";
import { language, strings } from "../language.js";
import { status } from "../server.js";
import { report, Trouble } from "../troubles.js";

const reported = new Set();

watch([status, language], () => {
  $("#routes").hidden = $(".colophon").hidden = !status.value;
  if (!status.value) return;
  const text = strings();
  const { chat, extractor } = status.value;
  const hosts = [...new Set([chat.host, extractor.host].filter(Boolean))];
  const embedded = chat.kind === "embedded";

  fill(document, {
    "#chat-model": text.chattingWith(chat.model),
    "#models-link": embedded ? text.getBetter : text.changeModel,
    "#model-in-use": embedded ? text.embeddedInUse(chat.model) : text.remoteInUse(chat),
    "#destination": hosts.length ? text.wordsGoTo(hosts) : text.wordsStay,
    "#chat-route": chat.host ? text.chatRoute(chat) : text.localRoute(chat),
    "#extractor-route": extractor.host ? text.extractorRoute(extractor) : text.localRoute(extractor),
  });
  $("#gemini-terms").hidden = chat.kind !== "gemini" && extractor.kind !== "gemini";

  const problem = chat.problem ?? extractor.problem;
  if (problem && !reported.has(problem)) {
    reported.add(problem); // once, so that it can be dismissed
    report(new Trouble("backend_problem", { detail: problem }));
  }
});
