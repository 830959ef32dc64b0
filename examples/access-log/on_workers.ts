// Uploads are decoded in the Worker, and sockets in a Durable Object each. Entries go on through a Queue into R2.
import type { DeserializationError } from "@decant/streams";
import { durableIngest, queueSink } from "@decant/streams/cloudflare";
import type { Problem } from "@decant/streams/hono";
import type { Context, MiddlewareHandler } from "hono";
import { createApp, maxMessageBytes } from "./app.ts";
import { consume } from "./archive.ts";
import { Board, sum, type Tally, tallyOfEntries, tallyOfError, tallyOfProblem } from "./board.ts";
import { Entry, entrySchema } from "./entry.ts";

type Fetcher = { fetch(request: Request | string, init?: RequestInit): Promise<Response> };
type Namespace = { getByName(name: string): Fetcher };
type Storage = { kv: { get(key: string): Tally | undefined; put(key: string, value: Tally): void } };

/** The bindings of wrangler.jsonc that are used here. */
interface Env {
  BOARD: Namespace;
  SOCKETS: Namespace;
  PAGE: Fetcher;
}

const enqueue = queueSink(Entry, "ENTRIES");
const boardOf = (env: Env) => env.BOARD.getByName("board");

async function sink(entries: Entry[], c: { env: Env }): Promise<void> {
  await enqueue(entries, c);
  await show(tallyOfEntries(entries), c.env);
}

/** For each upload or socket, the call that is taking its rejected lines to the board, and those that wait. */
const reports = new WeakMap<object, { sent?: Promise<void>; waiting?: Tally }>();

/** The stream does not wait for the board. What it rejects during one call goes together in the next. */
function onError(error: DeserializationError, c: { env: Env }): void {
  const report = reports.get(c) ?? {};
  const tally = tallyOfError(error);
  reports.set(c, report);
  report.waiting = report.waiting ? sum(report.waiting, tally) : tally;
  report.sent ??= (async () => {
    for (let batch; (batch = report.waiting);) {
      report.waiting = undefined;
      await show(batch, c.env);
    }
    reports.delete(c);
  })();
}

function afterUpload(problem: Problem | undefined, c: Context): Promise<unknown> {
  const shown = Promise.all([reports.get(c)?.sent, problem && show(tallyOfProblem(problem), c.env)]);
  // The fault may be that the sender has left, and then a Worker drops what it is not asked to wait for.
  c.executionCtx.waitUntil(shown);
  return shown;
}

/** The board is only a view: if it fails, the sender is not made to send again what is already queued. */
async function show(tally: Tally, env: Env): Promise<void> {
  await boardOf(env).fetch("https://board/", { method: "POST", body: JSON.stringify(tally) }).catch(
    console.error,
  );
}

export const SocketObject = durableIngest(entrySchema, { sink, onError, maxMessageBytes, ack: true });

/** The one board that all isolates report to. */
export class BoardObject {
  readonly #storage: Storage;
  readonly #board: Board;

  constructor({ storage }: { storage: Storage }) {
    this.#storage = storage;
    this.#board = new Board(storage.kv.get("tally/1"));
  }

  async fetch(request: Request): Promise<Response> {
    if (request.method !== "POST") return this.#board.routes.fetch(request);
    this.#board.add(await request.json() as Tally);
    this.#storage.kv.put("tally/1", this.#board.tally);
    return new Response(null, { status: 204 });
  }
}

export function appOnWorkers(guard: MiddlewareHandler) {
  const { fetch } = createApp(guard, {
    sink,
    onError,
    afterUpload,
    socket: (c) => c.env.SOCKETS.getByName(crypto.randomUUID()).fetch(c.req.raw),
    board: (c) => boardOf(c.env).fetch(c.req.raw),
    async page(c) {
      // A copy, whose headers can be changed.
      const file: Response = await c.env.PAGE.fetch(c.req.raw);
      return new Response(file.body, file);
    },
  });
  return { fetch, queue: consume };
}
