/** Undoes what was done in it, last first, when it ends. Declare one with `using`. */
export class Scope implements Disposable {
  readonly #cleanups: (() => void)[] = [];

  defer(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  [Symbol.dispose](): void {
    while (this.#cleanups.length) this.#cleanups.pop()?.();
  }
}
