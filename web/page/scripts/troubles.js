// What is wrong just now. Each reason is an entry of `troubles` in lang/, which says what to do.

import { Cell } from "./cell.js";
import { strings } from "./language.js";

// The server's reasons that call for the same advice as one of ours.
const ALIASES = { store: "memory_failed", closing: "server_gone" };

export class Trouble extends Error {
  /**
   * `detail` is the server's own sentence, or a name; `remedy` is what the notice's button does;
   * `displaces` is the saved items that a refused save would have erased.
   */
  constructor(reason, { detail = "", remedy = null, displaces = null } = {}) {
    super(reason);
    Object.assign(this, { reason: ALIASES[reason] ?? reason, detail, remedy, displaces });
  }

  get wording() {
    return strings().troubles[this.reason] ?? strings().troubles.unexpected;
  }
}

export const troubles = new Cell([]);
export const latestTrouble = new Cell(null);

/** One that is already shown keeps its place. */
export function report(trouble) {
  if (!(trouble instanceof Trouble)) {
    console.error(trouble);
    return report(new Trouble("unexpected", { detail: String(trouble) }));
  }
  const byReason = new Map([...troubles.value, trouble].map((each) => [each.reason, each]));
  troubles.value = [...byReason.values()];
  latestTrouble.value = trouble;
}

export function resolve(...reasons) {
  const left = troubles.value.filter(({ reason }) => !reasons.includes(reason));
  if (left.length < troubles.value.length) troubles.value = left;
}
