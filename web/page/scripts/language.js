import { Cell } from "./cell.js";
import { chosenLanguage } from "./choices.js";
import * as STRINGS from "../lang/index.js";

const LANGUAGES = Object.keys(STRINGS);

const wanted = [
  new URLSearchParams(location.search).get("lang"),
  chosenLanguage.value,
  ...navigator.languages.map((tag) => tag.split("-")[0]),
];

export const language = new Cell(wanted.find((code) => LANGUAGES.includes(code)) ?? "en");

export const strings = (code = language.value) => STRINGS[code];

/** Of a kind, or of an item of it. The server labels a policy's own. */
export const kindName = ({ key, label }) => label ?? strings().kinds[key];

export const nextLanguage = () =>
  LANGUAGES[(LANGUAGES.indexOf(language.value) + 1) % LANGUAGES.length];

export function switchLanguage() {
  history.replaceState(null, "", location.pathname); // or ?lang= would win again on reload
  language.value = chosenLanguage.value = nextLanguage();
}

/** Fills in every element under `root` that names a string. */
export function translate(root) {
  const text = strings();
  for (const node of root.querySelectorAll("[data-text]")) {
    node.textContent = text[node.dataset.text];
  }
  for (const node of root.querySelectorAll("[data-label]")) {
    node.ariaLabel = text[node.dataset.label];
    if (node.matches("button")) node.title = node.ariaLabel;
  }
  for (const node of root.querySelectorAll("[data-placeholder]")) {
    node.placeholder = text[node.dataset.placeholder];
  }
}
