// What is wrong just now. Each reason is an entry of `troubles` in strings/, which says what to do.

import { Cell } from "./cell.js";
import { strings } from "./language.js";

// The server's reasons that call for the same advice as one of ours.
const ALIASES = { store: "memory_failed", closing: "server_gone" };

export class Trouble extends Error {
  /** `detail` is the server's own sentence; `remedy` is what the notice's button does. */
  constructor(reason, { detail = "", remedy = null } = {}) {
    super(reason);
    Object.assign(this, { reason: ALIASES[reason] ?? reason, detail, remedy });
  }

  get wording() {
    return strings().troubles[this.reason] ?? strings().troubles.unexpected;
  }
}

export const troubles = new Cell([]);

const without = (reasons) => troubles.value.filter(({ reason }) => !reasons.includes(reason));

export function report(trouble) {
  if (!(trouble instanceof Trouble)) {
    console.error(trouble);
    return report(new Trouble("unexpected", { detail: String(trouble) }));
  }
  troubles.value = [...without([trouble.reason]), trouble];
}

export function resolve(...reasons) {
  troubles.value = without(reasons);
}
