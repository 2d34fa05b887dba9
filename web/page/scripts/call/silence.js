// Telling a dead microphone from a quiet person, by the level of its sound.

export const TICK_MS = 250;

// With noise suppression on, a microphone that stirs only its last bit still gives -116 dB.
const DEAD_DB = -135;
const FAINT_DB = -50;

const SUSPECT_MS = 4000;
const DEAD_MS = 7000;
const GAP_MS = 500;
// A gate lets neither through: it shuts on the faint sound of a room, and when a speaker pauses.
const FAINT_MS = 2000;
const UNBROKEN_MS = 20_000;

/**
 * A room is never silent, so a microphone that gives only zeros is muted or broken. The exception
 * is one behind a noise gate, as in some headsets. It gives itself away by coming back to life
 * whenever the user speaks, and from then on its zeros mean nothing.
 */
export class Silence {
  #gated = false;
  #zeros = 0;
  #faint = 0;
  #unbroken = 0;

  /**
   * Takes the level of one more tick, and returns the verdict: alive, suspect or dead. Zeros that
   * are `excused` count for nothing.
   */
  hear(decibels, { excused = false } = {}) {
    if (decibels > DEAD_DB) this.#hearSound(decibels);
    else if (!excused) this.#hearZeros();
    if (this.#gated || this.#zeros < SUSPECT_MS) return "alive";
    return this.#zeros < DEAD_MS ? "suspect" : "dead";
  }

  #hearSound(decibels) {
    if (this.#zeros >= GAP_MS) this.#gated = true;
    this.#zeros = 0;
    this.#unbroken += TICK_MS;
    this.#faint = decibels < FAINT_DB ? this.#faint + TICK_MS : 0;
    if (this.#faint >= FAINT_MS || this.#unbroken >= UNBROKEN_MS) this.#gated = false;
  }

  #hearZeros() {
    this.#zeros += TICK_MS;
    this.#faint = this.#unbroken = 0;
  }
}
