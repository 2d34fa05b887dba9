// What the user has approved, and the controls over memory as a whole.

import { api } from "../api.js";
import { watch } from "../cell.js";
import { $, announce, build, fill, onSingleClick, reconcile } from "../dom.js";
import { kindName, language, strings } from "../language.js";
import { kindOf, memory, status } from "../server.js";
import { report } from "../troubles.js";
import { editors, openEditor } from "./editor.js";
import { drawFinder, find, showAll, sought } from "./finder.js";

const DOWNLOAD_MS = 60_000; // Safari asks before it reads the file
const BATCH = 30; // rows drawn at a time

const key = (preference) => preference.id;
const held = (row) => editors.value.has(row);
const list = $("#saved");
const pause = $("#paused");
let known = null; // the ids of all that was saved when it was last drawn
let limit = BATCH;

const forget = (request) => request.then(() => announce(strings().wasForgotten), report);

/** Fetched first, since a plain link would save a refusal as if it were the file. */
async function download(format) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await api.export(format));
  link.download = `oboete.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

function create({ id }) {
  const row = build("kept");
  row.classList.toggle("fresh", Boolean(known) && !known.has(id)); // stamped before the user's eyes
  $("h3", row).id = `preference-${id}`;
  for (const button of row.querySelectorAll("button")) {
    button.setAttribute("aria-describedby", $("h3", row).id);
  }
  const item = () => memory.value.saved.find((each) => each.id === id);
  onSingleClick($(".edit", row), () => openEditor(row, $(".edit", row), item()));
  onSingleClick($(".forget", row), () => forget(api.forget(id)));
  return row;
}

function drawRows(items) {
  const dates = new Intl.DateTimeFormat(language.value, { dateStyle: "medium", timeStyle: "short" });
  const update = (row, { key, label, value, description, evidence, accepted_at }) => {
    $(".edit", row).hidden = !kindOf(key);
    $("time", row).dateTime = accepted_at;
    fill(row, {
      ".description": description,
      ".evidence": evidence === value && description.includes(value) ? "" : evidence,
      ".kind": kindName({ key, label }),
      time: strings().savedAt(dates.format(new Date(accepted_at))),
    });
  };
  reconcile(list, items, { key, create, update, held });
}

function draw() {
  const { saved = [], pending = [], paused = false } = memory.value ?? {};
  const found = find(saved);
  const narrowed = saved.length > 0 && (sought.value.key !== "" || sought.value.words.length > 0);
  drawFinder(saved);
  drawRows(found.slice(0, limit));
  known = memory.value && new Set(saved.map(key));
  const tally = narrowed ? strings().found(found.length, saved.length) : "";
  if ($("#tally").textContent !== tally) $("#tally").textContent = tally; // a live region
  fill(document, { "#more": found.length > limit ? strings().more(found.length - limit) : "" });
  pause.checked = paused;
  $("#show-all").hidden = !narrowed;
  $("#paused-note").hidden = !paused;
  $("#adding").hidden = !known;
  $("#tools").hidden = saved.length === 0;
  $("#blank").hidden = !known || paused || saved.length + pending.length + editors.value.size > 0;
}

onSingleClick($("#add"), () => {
  showAll(); // or what is added might not be seen
  openEditor($("#adding"), $("#add"));
});

$("#more").addEventListener("click", () => {
  const last = list.lastElementChild;
  limit += BATCH;
  draw();
  $("button:not([hidden])", last.nextElementSibling ?? last).focus(); // where reading goes on
});

$("#show-all").addEventListener("click", showAll);

sought.onChange(() => (limit = BATCH));

// A search that can't be seen must not hide what is saved next.
memory.onChange((view) => view?.saved.length || showAll());

$("#forget-all-confirm").addEventListener("click", () => forget(api.forgetAll()));

for (const button of document.querySelectorAll("[data-format]")) {
  onSingleClick(button, () => download(button.dataset.format).catch(report));
}

pause.addEventListener("change", () =>
  api.setPaused(pause.checked).catch((trouble) => {
    report(trouble);
    draw(); // the switch must not claim a pause that the server never heard of
  }),
);

watch([memory, status, sought, editors], draw);
