// How far the models are, while they download and load, and who answers meanwhile.

import { watch } from "../cell.js";
import { $, fill } from "../dom.js";
import { language, strings } from "../language.js";
import { status } from "../server.js";

const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString(language.value);
const isOnItsWay = ({ state }) => state === "downloading" || state === "loading";

/** Moves the bar, and returns the words to go with it. */
function showProgress(bar, { state, detail, done_bytes, total_bytes }) {
  // After the last byte, a model may still take minutes to be converted.
  if (state === "downloading" && done_bytes < total_bytes) {
    bar.value = done_bytes / total_bytes;
    return strings().downloading(detail, megabytes(done_bytes), megabytes(total_bytes));
  }
  bar.removeAttribute("value");
  return strings().loading;
}

watch([status, language], () => {
  const { readiness = {} } = status.value ?? {};
  $("#readiness").hidden = !isOnItsWay(readiness);
  $("#readiness-text").textContent = showProgress($("#readiness progress"), readiness);
});

watch([status, language], () => {
  const { readiness = {}, chat_model: model = {} } = status.value ?? {};
  const failed = model.state === "failed";
  // Until the speech models are there, nobody answers.
  $("#stand-in").hidden = readiness.state !== "ready" || !(failed || isOnItsWay(model));
  $("#stand-in progress").hidden = failed;
  $("#stand-in-detail").lang = failed ? "en" : language.value;
  fill($("#stand-in"), {
    "#stand-in-text": failed ? strings().listenerInstead : strings().listenerMeanwhile,
    "#stand-in-detail": failed ? model.detail : showProgress($("#stand-in progress"), model),
  });
});
