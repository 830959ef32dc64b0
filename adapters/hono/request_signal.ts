/**
 * One request's copy of a signal that the whole app shares. A handler may drop its records unfinished, so a
 * listener on the shared signal lasts only as long as some work of the request's does.
 */
export class RequestSignal {
  readonly #shared?: AbortSignal;
  readonly #own = new AbortController();

  constructor(shared: AbortSignal | undefined) {
    this.#shared = shared;
  }

  get signal(): AbortSignal {
    return this.#own.signal;
  }

  /** Passes on an abort that came while nothing listened. */
  catchUp(): void {
    if (this.#shared?.aborted) this.#own.abort(this.#shared.reason);
  }

  async listenDuring<R>(work: () => Promise<R>): Promise<R> {
    const listener = () => this.catchUp();
    this.catchUp();
    this.#shared?.addEventListener("abort", listener);
    try {
      return await work();
    } finally {
      this.#shared?.removeEventListener("abort", listener);
    }
  }
}
