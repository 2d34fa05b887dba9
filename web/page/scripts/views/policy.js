// What the server's policy keeps, and for how long.

import { watch } from "../cell.js";
import { fill } from "../dom.js";
import { kindName, language, strings } from "../language.js";
import { kindOf, status } from "../server.js";

watch([status, language], () => {
  if (!status.value) return;
  const text = strings();
  const { kinds, lifetimes } = status.value;
  fill(document, {
    "#can-keep": text.canKeep(kinds.map(kindName)),
    "#candidate-kept": text.candidateKept(lifetimes.expiry_minutes),
    "#plan-kept": text.planKept(lifetimes.plan_days),
    "#event-kept": text.eventKept(lifetimes.event_days),
  });
  for (const example of document.querySelectorAll("#blank [data-kind]")) {
    example.hidden = !kindOf(example.dataset.kind);
  }
});
