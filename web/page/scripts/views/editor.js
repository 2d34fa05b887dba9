// The form in which a card is corrected, a saved item edited, or a new one added.
// Nothing but the user writes to its field, and it outlives the item that it was opened on.

import { api } from "../api.js";
import { Cell } from "../cell.js";
import { $, announce, build, fill, isConverting, offer, onSingleClick } from "../dom.js";
import { kindName, language, strings } from "../language.js";
import { kindOf, memory, status } from "../server.js";
import { report } from "../troubles.js";

/** The editors that are open, by the element that holds each. */
export const editors = new Cell(new Map());

let opened = 0;

/** What a card or a saved item is now: a card may have been saved by voice, and either may be gone. */
function latest({ id, candidate_id }) {
  const { pending, saved } = memory.value;
  return [...pending, ...saved].find((item) => (id ? item.id === id : item.candidate_id === candidate_id));
}

class Editor {
  #form = build("editor");
  #kinds = $(".kinds", this.#form);
  #choices = $(".choices", this.#form);
  #words = $(".words", this.#form);
  #host;
  #opener;
  #item; // as it was when the editor opened; null for a new one
  #known; // the kind, as it was last told of
  #refusal = null;
  #saving = false;

  constructor(host, opener, item) {
    this.#host = host;
    this.#opener = opener;
    this.#item = item;
    this.#describeFields(`editor-${++opened}`);
    this.#listen();
    host.append(this.#form);
    host.classList.add("editing");
    this.#label();
    if (item) this.#field.value = item.value;
  }

  get saving() {
    return this.#saving;
  }

  get #kind() {
    // A server that comes back may have another policy. It then says why it refuses.
    return (this.#known = kindOf(this.#item?.key ?? this.#kinds.value) ?? this.#known);
  }

  get #field() {
    return this.#kind.choices.length ? this.#choices : this.#words;
  }

  get #value() {
    return this.#field.value.replace(/\s*[\n\t]\s*/g, " ").trim();
  }

  focus() {
    (this.#item ? this.#field : this.#kinds).focus({ preventScroll: true });
    this.#host.scrollIntoView({ block: "nearest" });
  }

  draw() {
    if (!status.value || !memory.value || this.#saving) return;
    this.#label();
    const now = this.#item && latest(this.#item);
    const outlived = Boolean(this.#item) && (!now || now.id !== this.#item.id);
    if (outlived && this.#value === this.#item.value) return this.#close(); // nothing was typed
    this.#host.classList.toggle("outlived", outlived);

    const text = strings();
    const { reason, displaces } = this.#refusal ?? {};
    const fate = now ? text.savedMeanwhile : text.goneMeanwhile;
    this.#field.ariaInvalid = reason && !displaces ? "true" : null;
    fill(this.#form, { ".approve": displaces ? text.replace : text.save });
    this.#tell(".fate", outlived ? fate : "");
    this.#tell(".refusal", reason ? this.#explain(this.#refusal) : "");
  }

  #describeFields(name) {
    const notes = [...this.#form.querySelectorAll(".hint, .refusal")];
    notes.forEach((note, index) => (note.id = `${name}-${index}`));
    for (const field of [this.#choices, this.#words]) {
      field.setAttribute("aria-describedby", notes.map(({ id }) => id).join(" "));
    }
  }

  #listen() {
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", () => {
      this.#refusal = null; // and with it the leave to replace, which was for other words
      this.draw();
    });
    this.#words.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || isConverting(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#submit();
    });
    this.#form.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !isConverting(event) && !this.#saving) this.#close();
    });
    onSingleClick($(".approve", this.#form), () => this.#submit());
    onSingleClick($(".cancel", this.#form), () => this.#saving || this.#close());
  }

  /** Words the fields for the kind, in the page's language. */
  #label() {
    offer(this.#kinds, status.value.kinds.map((kind) => [kind.key, kindName(kind)]));
    const { choices, is_clause, is_dated, only_one } = this.#kind;
    offer(this.#choices, choices.map(({ value, description }) => [value, description]));
    this.#kinds.parentElement.hidden = Boolean(this.#item);
    for (const field of [this.#choices, this.#words]) {
      field.parentElement.hidden = field !== this.#field;
      $("span", field.parentElement).textContent = this.#item ? kindName(this.#kind) : strings().whatToKeep;
    }
    this.#words.rows = is_clause ? 2 : 1;
    const hint = is_dated ? "dated" : is_clause ? "clause" : only_one ? "single" : "phrase";
    fill(this.#form, { ".hint": choices.length ? "" : strings().hints[hint] });
  }

  /** A live region is never hidden, and is spoken again whenever it is written to. */
  #tell(selector, text) {
    const region = $(selector, this.#form);
    if (region.textContent !== text) region.textContent = text;
  }

  #explain({ reason, displaces, wording }) {
    const text = strings();
    if (displaces) return text.displaces(displaces.map(({ description }) => description));
    if (reason === "too_long") return text.tooLong([...this.#value].length, this.#kind.max_length);
    return text.refusals[reason] ?? [wording.title, text.stillHere].join(text.sentenceGap);
  }

  async #submit() {
    if (this.#saving) return;
    const agreed = this.#refusal?.displaces ?? [];
    this.#refusal = null;
    this.draw(); // so that the same refusal is spoken again
    this.#setSaving(true);
    try {
      await this.#save(agreed.map(({ id }) => id));
      announce(strings().wasSaved);
      this.#close();
    } catch (trouble) {
      if (!trouble.wording) report(trouble);
      else this.#refusal = trouble;
      this.#setSaving(false);
      if (this.#form.contains(document.activeElement) && !trouble.displaces) this.#field.focus();
    }
  }

  #save(may_displace) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions(); // to work out a plan's date
    const typed = { value: this.#value, lang: language.value, time_zone: timeZone, may_displace };
    const now = this.#item && latest(this.#item);
    if (!now) return api.add({ key: this.#kind.key, ...typed });
    const unchanged = typed.value === now.value;
    if (now.id) return unchanged || api.edit(now.id, typed);
    if (unchanged) return api.accept(now.candidate_id);
    // The card has already said what it would replace.
    const shown = memory.value.saved.filter(({ description }) => now.displaces.includes(description));
    typed.may_displace.push(...shown.map(({ id }) => id));
    // Should accepting fail, the corrected words wait on a card of their own.
    return api.amend(now.candidate_id, typed).then(({ candidate_id }) => api.accept(candidate_id));
  }

  #setSaving(saving) {
    this.#saving = this.#words.readOnly = saving;
    this.#form.ariaBusy = saving || null;
    this.draw();
  }

  #close() {
    const hadFocus = this.#form.contains(document.activeElement);
    this.#form.remove();
    this.#host.classList.remove("editing", "outlived");
    if (hadFocus) this.#opener.focus({ preventScroll: true });
    editors.value = new Map([...editors.value].filter(([host]) => host !== this.#host));
  }
}

/** Opens an editor inside `host`, on a card's or a saved item's words, or on none. */
export function openEditor(host, opener, item = null) {
  const editor = editors.value.get(host) ?? new Editor(host, opener, item);
  editors.value = new Map(editors.value).set(host, editor);
  editor.draw();
  editor.focus();
}

for (const cell of [memory, status]) {
  cell.onChange(() => editors.value.forEach((editor) => editor.draw()));
}
