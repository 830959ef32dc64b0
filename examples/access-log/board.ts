import type { DeserializationError } from "@decant/streams";
import { type Problem, streamRecords } from "@decant/streams/hono";
import { Hono } from "hono";
import { Entry } from "./entry.ts";
import { KEPT, Update } from "./update.ts";

/** Counts, with the latest of what they count. */
export type Tally = Omit<Update, "first">;

const NOTHING: Tally = { accepted: 0, rejected: 0, entries: [], rejections: [], faults: [] };
const UPDATE_EVERY_MS = 200;
const KEPT_FAULTS = 3;
/** For each list. A Durable Object stores a tally as one value, which holds 2 MB. */
const KEPT_CHARACTERS = 400_000;

export function tallyOfEntries(entries: Entry[]): Tally {
  return { ...NOTHING, accepted: entries.length, entries: latest(entries) };
}

export function tallyOfError({ message, bytes }: DeserializationError): Tally {
  const text = new TextDecoder().decode(bytes);
  return { ...NOTHING, rejected: 1, rejections: [{ message, text }] };
}

export function tallyOfProblem({ status, detail, line, accepted }: Problem): Tally {
  const time = new Date().toISOString().slice(0, 19).replace("T", " ");
  const place = `${line ? ` at line ${line}` : ""}, with ${accepted} accepted`;
  return { ...NOTHING, faults: [`${time} UTC: status ${status}${place}: ${detail}`] };
}

export function sum(earlier: Tally, later: Tally): Tally {
  return {
    accepted: earlier.accepted + later.accepted,
    rejected: earlier.rejected + later.rejected,
    entries: latest([...earlier.entries, ...later.entries]),
    rejections: latest([...earlier.rejections, ...later.rejections]),
    faults: last([...earlier.faults, ...later.faults], KEPT_FAULTS),
  };
}

/** Items are kept whole, so fewer are kept when they are long. */
function latest<T extends object>(items: T[]): T[] {
  const kept = last(items, KEPT);
  let room = KEPT_CHARACTERS;
  const tooOld = kept.findLastIndex((item) => {
    for (const value of Object.values(item)) room -= String(value).length;
    return room < 0;
  });
  return kept.slice(tooOld + 1);
}

/** What has arrived lately, and the routes that show it. */
export class Board {
  tally: Tally;
  readonly routes = new Hono()
    .get("/logs", (c) => streamRecords(c, this.tally.entries, Entry))
    .get("/rejections", (c) => c.json(this.tally.rejections.map(({ message }) => message)))
    .get("/live", (c) => streamRecords(c, (signal) => this.#updates(signal), Update));

  constructor(tally?: Partial<Tally>) {
    this.tally = { ...NOTHING, ...tally };
  }

  add(more: Tally): void {
    this.tally = sum(this.tally, more);
  }

  /** Nothing waits for a slow viewer, which only misses entries. Its totals stay right. */
  async *#updates(signal: AbortSignal): AsyncGenerator<Update> {
    let seen = this.tally;
    yield { first: true, ...seen };
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, UPDATE_EVERY_MS));
      const now = this.tally;
      if (now === seen) continue;
      const entries = last(now.entries, now.accepted - seen.accepted);
      const rejections = last(now.rejections, now.rejected - seen.rejected);
      seen = now;
      yield { first: false, ...now, entries, rejections };
    }
  }
}

const last = <T>(items: T[], count: number): T[] => items.slice(Math.max(0, items.length - count));
