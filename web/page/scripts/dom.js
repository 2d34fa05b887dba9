import { translate } from "./language.js";

const IME_KEY_CODE = 229; // Safari ends the composition first, and leaves only this sign of it

export const $ = (selector, root = document) => root.querySelector(selector);

/** A new element from the template with this id. */
export function build(id) {
  const node = document.importNode($(`#${id}`).content.firstElementChild, true);
  translate(node);
  return node;
}

/** Sets text, always as text, on descendants by selector. One with nothing to say is hidden. */
export function fill(root, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    const node = $(selector, root);
    if (node.textContent !== text) node.textContent = text;
    node.hidden = !text;
  }
}

/**
 * Makes a list's children match `items`, and returns the new ones. Children that stay are left
 * in place, so that they keep the focus and don't replay their animation. So is any that is `held`.
 */
export function reconcile(list, items, { key, create, update, held = () => false }) {
  const wanted = new Set(items.map(key));
  const present = new Map();
  for (const node of [...list.children]) {
    if (wanted.has(node.dataset.key)) present.set(node.dataset.key, node);
    else if (!held(node)) node.remove();
  }
  const added = [];
  const focused = document.activeElement;
  let next = list.firstElementChild;
  for (const item of items) {
    const node = present.get(key(item)) ?? create(item);
    if (!node.isConnected) added.push(node);
    node.dataset.key = key(item);
    update(node, item);
    while (next && !wanted.has(next.dataset.key)) next = next.nextElementSibling;
    if (node === next) next = next.nextElementSibling;
    else list.insertBefore(node, next);
  }
  if (focused !== document.activeElement && list.contains(focused)) focused.focus(); // it was moved
  return added;
}

/** Gives a select these options, each a value and its words. What is chosen stays chosen. */
export function offer(select, options) {
  reconcile(select, options, {
    key: ([value]) => value,
    create: ([value]) => new Option("", value),
    update: (option, [, text]) => option.text === text || (option.text = text),
  });
}

/** Whether a key was meant for an input method, as the Enter that picks a kanji is. */
export const isConverting = (event) => event.isComposing || event.keyCode === IME_KEY_CODE;

/**
 * For a button that may take another's place, under the pointer or in the focus: the rest of a
 * double click, or a key that is still down, was not meant for it.
 */
export function onSingleClick(button, act) {
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  button.addEventListener("click", (event) => {
    if (event.detail <= 1) act();
  });
}

/** Tells a screen reader what a sighted user would notice. */
export function announce(text) {
  $("#announcer").textContent = text;
}
