import * as call from "../call/call.js";
import { loudnessMeter } from "../call/loudness.js";
import { Microphone, microphones } from "../call/microphone.js";
import { Cell, watch } from "../cell.js";
import { deviceId, patience, pushToTalk, speed } from "../choices.js";
import { $ } from "../dom.js";
import { language, strings } from "../language.js";
import { status } from "../server.js";

const dialog = $("#settings");
const picker = $("#microphones");
const open = new Cell(false);
const preview = new Microphone(); // for the meter alone: its sound goes nowhere

const followLoudness = loudnessMeter((level) => {
  $("#level").style.setProperty("--level", level);
  $("#level").ariaValueNow = Math.round(level * 100);
});

async function listMicrophones() {
  const devices = await microphones();
  // Unplugged, or not named until the browser is asked for a microphone, but still the choice.
  if (deviceId.value && !devices.some((device) => device.deviceId === deviceId.value)) {
    devices.push({ label: strings().earlierMicrophone, deviceId: deviceId.value });
  }
  picker.replaceChildren(
    new Option(strings().defaultMicrophone, ""),
    ...devices.map(({ label, deviceId: id }) => new Option(label, id, false, id === deviceId.value)),
  );
}

new MutationObserver(() => (open.value = dialog.open)).observe(dialog, { attributes: true });

open.onChange(() => {
  preview.close();
  $("#microphone-trouble").textContent = "";
});

watch([open, preview.track, call.microphone.track], () => {
  const track = call.microphone.track.value ?? preview.track.value;
  followLoudness(open.value ? track : null);
  $("#test-microphone").hidden = Boolean(call.microphone.track.value);
  $("#test-microphone").ariaPressed = Boolean(preview.track.value);
  if (open.value) listMicrophones();
});

$("#test-microphone").addEventListener("click", () => {
  $("#microphone-trouble").textContent = "";
  if (preview.track.value) return preview.close();
  preview.open().catch(({ wording }) => {
    $("#microphone-trouble").textContent = `${wording.title} ${wording.advice}`;
  });
});

navigator.mediaDevices?.addEventListener("devicechange", listMicrophones);
picker.addEventListener("change", () => (deviceId.value = picker.value));

$("#push-to-talk").checked = pushToTalk.value;
$("#push-to-talk").addEventListener("change", ({ target }) => (pushToTalk.value = target.checked));

function showSpeed() {
  const text = strings().times($("#speed").valueAsNumber.toFixed(1));
  $("#speed-value").textContent = $("#speed").ariaValueText = text;
}

$("#speed").addEventListener("input", showSpeed);
$("#speed").addEventListener("change", ({ target }) => (speed.value = target.valueAsNumber));
watch([speed, language], () => {
  $("#speed").value = speed.value;
  showSpeed();
});

function showPatience() {
  const text = strings().extraSeconds($("#patience").valueAsNumber);
  $("#patience-value").textContent = $("#patience").ariaValueText = text;
}

$("#patience").addEventListener("input", showPatience);
$("#patience").addEventListener("change", ({ target }) => (patience.value = target.valueAsNumber));
watch([patience, status, language], () => {
  $("#patience").value = patience.value ?? status.value?.patience ?? 0;
  showPatience();
});
