// The remote track plays in an audio element, where the browser's echo canceller can see it.

import { voice } from "../call/call.js";
import { $ } from "../dom.js";
import { report, resolve, Trouble } from "../troubles.js";

const audio = $("#voice");

async function play() {
  try {
    await audio.play();
    resolve("autoplay");
  } catch (error) {
    if (error.name === "NotAllowedError") report(new Trouble("autoplay", { remedy: play }));
    else if (error.name !== "AbortError") report(error); // aborted: the call ended first
  }
}

voice.onChange((track) => {
  audio.srcObject = track && new MediaStream([track]);
  if (track) play();
});
