// What a suite exports, and how it is measured. This file runs on both runtimes.
import { assertEquals } from "@std/assert";

/** Decodes the whole input, and hands each record to `consume`. */
export type Contestant = (consume: (record: unknown) => void) => unknown;

export interface Contest {
  readonly contestants: Readonly<Record<string, Contestant>>;
  /** Each row is `peer`'s time over `subject`'s, so more is better. */
  readonly ratios: readonly { subject: string; peer: string; floor?: number }[];
  /** For a contestant so slow that this many rounds, with no warming up, are enough. */
  readonly rounds?: number;
  /** Reduces a record to what all contestants should agree on. */
  readonly normalize?: (record: never, contestant: string) => unknown;
}

export interface Workload {
  readonly name: string;
  /** The file that it reads, under `--corpus`. Without that option it is left out. */
  readonly corpus?: string;
  readonly only?: "deno" | "workerd";
  /** On workerd this runs in a request, where no code can be generated. */
  prepare(file: Uint8Array): Contest | Promise<Contest>;
}

export interface Row {
  readonly subject: string;
  readonly peer: string;
  readonly floor?: number;
  readonly records: number;
  readonly subjectMs: number;
  readonly peerMs: number;
}

const WARM_UP_ROUNDS = 3;
const pause = () => new Promise((resolve) => setTimeout(resolve, 0));

/** The floor for the runtime that this runs on. */
export function floorOn(deno: number, workerd: number): number {
  return navigator.userAgent === "Cloudflare-Workers" ? workerd : deno;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Compares the contestants' results, and then times them in turns. */
export async function measure(contest: Contest, usualRounds: number): Promise<Row[]> {
  const { contestants, ratios, normalize, rounds = usualRounds } = contest;
  const records = await compare(contestants, normalize);
  const times = new Map(Object.keys(contestants).map((name) => [name, [] as number[]]));
  // Keeping the last few records stops the optimiser from leaving out the work of making them.
  const kept = new Array(16);
  let count = 0;
  const consume = (record: unknown) => void (kept[count++ & 15] = record);
  for (let round = contest.rounds ? 0 : -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const [name, samples] of round % 2 ? [...times].reverse() : times) {
      await pause();
      const start = performance.now();
      await contestants[name](consume);
      if (round >= 0) samples.push(performance.now() - start);
    }
  }
  const ms = (name: string) => median(times.get(name)!);
  return ratios.map((ratio) => ({ ...ratio, records, subjectMs: ms(ratio.subject), peerMs: ms(ratio.peer) }));
}

async function compare(
  contestants: Contest["contestants"],
  normalize: Contest["normalize"],
): Promise<number> {
  let expected: unknown[] | undefined;
  for (const [name, run] of Object.entries(contestants)) {
    const records: unknown[] = [];
    await run((record) => records.push(normalize ? normalize(record as never, name) : record));
    expected ??= records;
    assertEquals(records.length, expected.length, `${name} gave another number of records`);
    if (records !== expected) {
      records.forEach((record, i) => assertEquals(record, expected![i], `${name}, record ${i}`));
    }
  }
  if (!expected?.length) throw new Error("The workload gave no records");
  return expected.length;
}

/** The input as a network would bring it. */
export function streamOf(input: Uint8Array, chunkBytes = 64 * 1024): ReadableStream<Uint8Array> {
  let at = 0;
  return new ReadableStream({
    pull: (controller) =>
      at < input.length ? controller.enqueue(input.subarray(at, at += chunkBytes)) : controller.close(),
  });
}

/** A small file over and over, until it is long enough to time. */
export function repeatTo(file: Uint8Array, bytes: number): Uint8Array {
  const all = new Uint8Array(Math.ceil(bytes / file.length) * file.length);
  for (let at = 0; at < all.length; at += file.length) all.set(file, at);
  return all;
}

/** Makes a suite into a module that either runtime can serve. */
export function suite(workloads: Workload[]) {
  return {
    async fetch(request: Request): Promise<Response> {
      if (request.method === "GET") return Response.json(workloads);
      const { searchParams } = new URL(request.url);
      const workload = workloads.find(({ name }) => name === searchParams.get("workload"))!;
      try {
        const contest = await workload.prepare(await request.bytes());
        return Response.json(await measure(contest, Number(searchParams.get("rounds"))));
      } catch (error) {
        return new Response((error as Error).stack, { status: 500 });
      }
    },
  };
}
