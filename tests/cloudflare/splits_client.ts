import { assert, assertEquals } from "@std/assert";
import type { Split } from "@decant/streams/cloudflare";
import { joinBytes } from "../../src/bytes/join.ts";
import { container, type Item } from "../portable/cloudflare/containers.ts";
import { serveOnWorkerd } from "../support/runtimes.ts";
import { bytes, type Chunk } from "../support/streams.ts";
import { notesOf } from "./notes.ts";
import type { Stored } from "./splits_worker.ts";

export const FORMATS = ["lines", "avro"] as const;
type Format = (typeof FORMATS)[number];

export const item = (n: number): Item => ({ n, text: "é€😀-".repeat(n % 41) });

export function fileOf(format: Format, count: number, blockRecords = 300): Uint8Array {
  const blocks = Array.from(
    { length: Math.ceil(count / blockRecords) },
    (_, block) =>
      Array.from(
        { length: Math.min(blockRecords, count - block * blockRecords) },
        (_, i) => item(block * blockRecords + i),
      ),
  );
  if (format === "avro") return container(blocks);
  return joinBytes(blocks.map((items) => bytes(items.map((each) => `${JSON.stringify(each)}\n`).join(""))));
}

export async function startSplitsWorker() {
  const worker = await serveOnWorkerd(new URL("splits_worker.ts", import.meta.url), {
    config: {
      env: {
        FILES: { type: "r2", name: "files" },
        ...Object.fromEntries([...FORMATS, "meeting"].map((name) => [name, { type: "queue", name }])),
      },
      triggers: [
        ...FORMATS.map((name) => ({
          type: "queue",
          name,
          maxBatchSize: 4,
          maxBatchTimeout: 0,
          maxRetries: 3,
        })),
        // Miniflare starts a second invocation only if a batch fills while one that timed out is running.
        { type: "queue", name: "meeting", maxBatchSize: 2, maxBatchTimeout: 1 },
      ],
    },
  });
  async function call<T>(method: string, path: string, body?: Chunk): Promise<T> {
    const response = await fetch(worker.url + path, { method, body: body as BodyInit });
    if (!response.ok) throw new Error(await response.text());
    return await response.json() as T;
  }
  return Object.assign(worker, {
    call,
    plan: (format: Format, size: number): Promise<Split[]> => call("GET", `plan/${format}/${size}`),
    read: (format: Format, splits: Split[]): Promise<{ id: string; record: Item }[]> =>
      call("POST", `read/${format}`, JSON.stringify(splits)),
  });
}

/** Fans an object out through a real queue to failing consumers. With duplicates dropped by id, all is there once. */
export async function assertFanOutLosesNothing(format: Format, count: number, splitBytes: number) {
  await using worker = await startSplitsWorker();
  await worker.call("PUT", "file", fileOf(format, count));
  const splits = await worker.plan(format, splitBytes);
  await worker.call("POST", `send/${format}`, JSON.stringify(splits));

  const reach = (all: Stored[]) =>
    all.toSorted((a, b) => a.first - b.first)
      .reduce((next, { first, count }) => first <= next ? Math.max(next, first + count) : next, 0);
  const stored = await notesOf<Stored>(worker.url, "stored", (all) => reach(all) >= count, 300_000);
  // As a sink would that stores each batch under its first id.
  const kept = [...new Map(stored.map((batch) => [batch.firstId, batch])).values()];
  const total = (key: "count" | "characters") => kept.reduce((sum, batch) => sum + batch[key], 0);
  let characters = 0;
  for (let n = 0; n < count; n++) characters += item(n).text.length;
  assertEquals([reach(kept), total("count"), total("characters")], [count, count, characters]);

  const failures = await notesOf<string>(worker.url, "failures");
  assertEquals(failures.filter((failure) => !failure.includes("injected")), []);
  assert(failures.some((failure) => failure.includes("injected in R2")), "no read of R2 failed");
  assert(stored.length > kept.length, "no batch was stored twice");
  return { bytes: splits[0].size, splits: splits.length, failures: failures.length };
}
