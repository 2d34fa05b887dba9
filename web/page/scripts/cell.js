// All of the page's state lives in cells, and each view redraws from the cells that it watches.

export class Cell {
  #value;
  #watchers = new Set();

  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(next) {
    if (next === this.#value) return;
    this.#value = next;
    for (const watcher of this.#watchers) watcher(next);
  }

  onChange(watcher) {
    this.#watchers.add(watcher);
  }

  /** Settles at the next change. */
  changed() {
    return new Promise((done) => {
      const once = () => done(this.#watchers.delete(once));
      this.onChange(once);
    });
  }
}

/** Runs `draw` now, and again whenever one of the cells changes. */
export function watch(cells, draw) {
  for (const cell of cells) cell.onChange(draw);
  draw();
}
