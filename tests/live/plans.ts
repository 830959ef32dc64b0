// What a test asks of its feed, and the client's side of asking. This file runs on both runtimes.
import { assert } from "@std/assert";
import { JsonDeserializationSchema, Types } from "../../mod.ts";
import { sleep } from "../support/streams.ts";
import type { Visit } from "./wire.ts";

/** What the server does with one connection. */
export interface Reply {
  /** Refuses it, with `headers` and `body`. */
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: string;
  /** WebSocket messages, or pieces of an event stream. */
  readonly send?: (string | number[])[];
  /** A number is an orderly end, and a WebSocket's close code. The default is 1000. */
  readonly then?: number | "cut" | "stay open" | "no answer";
  readonly reason?: string;
  /** Reads nothing until the test calls `listen`. */
  readonly deaf?: boolean;
}

export type Plan =
  /** A reply for each connection. The last one repeats. */
  | Reply[]
  /** Ticks 1 to `count`, cut at random. With `rewind`, it resumes at the cursor or up to so far before. */
  | { cuts: number; count: number; seed: number; rewind: number; idEvery?: number }
  /** Ticks 1 to `count`, `burst` a millisecond, resuming at the cursor. */
  | { count: number; padding: number; burst: number };

export interface Feed {
  readonly url: string;
  /** The connections so far, once they pass the test. */
  visits(until?: (visits: Visit[]) => unknown): Promise<Visit[]>;
  listen(): Promise<unknown>;
}

export type OpenFeed = (plan: Plan) => Promise<Feed>;
export type Cases = Record<string, (open: OpenFeed) => Promise<void>>;

export const Tick = Types.POJO({ n: Types.INT, text: Types.OPTIONAL(Types.STRING) });
export const ticks = new JsonDeserializationSchema(Tick);
export const tick = (n: number, padding = n % 150) => ({ n, text: `é🍷${"x".repeat(padding)}` });
export const numbers = (records: { n: number }[]) => records.map(({ n }) => n);
export const upTo = (count: number) => Array.from({ length: count }, (_, i) => i + 1);
export const QUICKLY = { initialDelayMs: 1, maxDelayMs: 2 };

/** Seeded whole numbers from 0 to just below the argument. */
export function randomBelow(seed: number): (below: number) => number {
  return (below) => (seed = Math.imul(seed, 1664525) + 1013904223 >>> 0, (seed >>> 8) % below);
}

export function feedsAt(control: string): OpenFeed {
  return async (plan) => {
    const url = await (await fetch(control, { method: "POST", body: JSON.stringify(plan) })).text();
    return {
      url,
      listen: async () => await (await fetch(control + url.split("/").at(-1), { method: "PUT" })).text(),
      async visits(until = () => true) {
        for (let tries = 0;; tries++) {
          const visits = await (await fetch(control + url.split("/").at(-1))).json() as Visit[];
          if (until(visits)) return visits;
          assert(tries < 2000, `The server never saw ${until}`);
          await sleep(10);
        }
      },
    };
  };
}
