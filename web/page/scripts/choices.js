// What this browser remembers between visits: settings, and never anything that was said.

import { Cell } from "./cell.js";

function choice(name, fallback) {
  const key = `oboete.${name}`;
  const cell = new Cell(fallback);
  try {
    cell.value = JSON.parse(localStorage.getItem(key)) ?? fallback;
    cell.onChange((value) => localStorage.setItem(key, JSON.stringify(value)));
  } catch {
    // The browser blocks storage, so the choice lasts for this visit only.
  }
  return cell;
}

export const chosenLanguage = choice("language", "");
export const deviceId = choice("microphone", "");
export const pushToTalk = choice("push-to-talk", false);
export const patience = choice("patience", null); // null leaves it to the server
export const speed = choice("speed", 1);
