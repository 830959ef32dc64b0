// Input that is already in memory is decoded from promise to promise, and no other request or timer would run
// until its end. Work is counted, not timed, since a Worker's clock stands still while it computes.

/** In units of about a nanosecond: what a byte of input, or of the records made from it, takes at best. */
const WORK_A_TURN = 4 << 20;
/** A timer takes a millisecond. Set this early, it is due by the time that it is waited for, and costs nothing. */
const WORK_BEFORE_TIMER = WORK_A_TURN / 16;
/** By then it is surely due. */
const TIMER_MS = 3;

/** How many timers have been set, and how many are pending: one for each busy stream. Those share a turn's work. */
let timersSet = 0;
let busy = 0;

/** Gives the event loop a turn every few milliseconds of work, unless it has had one anyway. */
export class Pacer {
  #work = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #timerSetAt = 0;
  #wake?: () => void;

  /** Counts work that has been done. */
  add(work: number): void {
    if ((this.#work += work) <= WORK_BEFORE_TIMER || this.#timer !== undefined) return;
    const own = ++timersSet;
    busy++;
    this.#timerSetAt = performance.now();
    this.#timer = setTimeout(() => {
      this.stop();
      // An older timer that has not fired never will: workerd dropped it with its request.
      busy = Math.min(busy, timersSet - own);
    });
  }

  /** Whether `turn` must be awaited before more work. A hidden page's timers are held back for seconds. */
  get due(): boolean {
    if (this.#timer === undefined || this.#work * (busy || 1) <= WORK_A_TURN) return false;
    // Where the clock does move, it may show that the work was quicker than counted, and that a turn would idle.
    const elapsed = performance.now() - this.#timerSetAt;
    if (busy <= 1 && elapsed > 0 && elapsed < TIMER_MS) return false;
    return !(globalThis as { document?: { hidden: boolean } }).document?.hidden;
  }

  turn(): Promise<void> {
    return new Promise((wake) => this.#wake = wake);
  }

  /** Leaves no timer, and no one waiting. */
  stop(): void {
    // Deno takes milliseconds to load its timers, so a short stream does not touch them.
    if (this.#timer !== undefined) {
      if (busy > 0) busy--;
      clearTimeout(this.#timer);
    }
    this.#timer = undefined;
    this.#work = 0;
    this.#wake?.();
  }
}
