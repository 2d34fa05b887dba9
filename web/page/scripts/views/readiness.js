// How far the models are, while they download and load.

import { watch } from "../cell.js";
import { $ } from "../dom.js";
import { language, strings } from "../language.js";
import { status } from "../server.js";

const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString(language.value);

watch([status, language], () => {
  const { state, detail, done_bytes, total_bytes } = status.value?.readiness ?? {};
  const bar = $("#readiness progress");
  $("#readiness").hidden = state !== "downloading" && state !== "loading";
  if (state === "downloading" && total_bytes) {
    bar.value = done_bytes / total_bytes;
    $("#readiness-text").textContent =
      strings().downloading(detail, megabytes(done_bytes), megabytes(total_bytes));
  } else {
    bar.removeAttribute("value");
    $("#readiness-text").textContent = strings().loading;
  }
});
