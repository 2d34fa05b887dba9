// Narrows what is saved to a kind, or to some words. All of it is in the page, so nothing is asked.

import { Cell } from "../cell.js";
import { $, offer } from "../dom.js";
import { kindName, strings } from "../language.js";
import { kindOf, status } from "../server.js";

const KATAKANA_OFFSET = 0x60; // from hiragana

const search = $("#search");
const kinds = $("#kinds");
const texts = new WeakMap();
let offered = [];

/** What the user is looking for. */
export const sought = new Cell({ key: "", words: [] });

/** Case, width, accents and the kind of kana don't matter. */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - KATAKANA_OFFSET));

function textOf(item) {
  if (!texts.has(item)) texts.set(item, folded(`${item.description}\n${item.value}\n${item.evidence}`));
  return texts.get(item);
}

/** The items that are sought: the newest first, or of a kind with dates, the earliest. */
export function find(saved) {
  const { key, words } = sought.value;
  const found = saved.filter((item) => (!key || item.key === key) && words.every((word) => textOf(item).includes(word)));
  return kindOf(key)?.is_dated ? found.sort((a, b) => a.day.localeCompare(b.day)) : found;
}

export function drawFinder(saved) {
  const option = (key, name, items) => [key, strings().counted(name, items.length)];
  const ofKind = ([key, name]) => option(key, name, saved.filter((item) => item.key === key));
  // A kind that is out of use is offered while something is saved under it, or it is chosen.
  const chosen = offered.filter(({ key }) => key === sought.value.key);
  offered = [...(status.value?.kinds ?? []), ...saved].map(({ key, label }) => ({ key, label }));
  if (!offered.some(({ key }) => key === sought.value.key)) offered.push(...chosen.slice(0, 1));
  const names = new Map(offered.map((kind) => [kind.key, kindName(kind)]));
  offer(kinds, [option("", strings().allKinds, saved), ...[...names].map(ofKind)]);
  $("#finder").hidden = saved.length === 0;
}

function read() {
  sought.value = { key: kinds.value, words: folded(search.value).split(/\s+/).filter(Boolean) };
}

export function showAll() {
  search.value = kinds.value = "";
  read();
}

$("#finder").addEventListener("input", read);
