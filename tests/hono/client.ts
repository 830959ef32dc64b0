// The sending side of the handler tests and the soak, over real loopback sockets.
import { assert } from "@std/assert";
import type { Progress } from "../../adapters/hono/mod.ts";
import { RUNTIMES, serve } from "../support/runtimes.ts";
import { bytes, type Chunk, concat, sleep, text } from "../support/streams.ts";
import type { Log, Setup } from "./app.ts";

export const APP = new URL("app.ts", import.meta.url);
const PATIENCE_MS = 20_000;

export const numbered = (count: number, from = 0) =>
  Array.from({ length: count }, (_, i) => ({ n: from + i }));
export const ndjson = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** One use of one of the app's routes. */
export class Route {
  readonly url: URL;
  readonly #base: string;
  readonly #id = crypto.randomUUID();

  constructor(base: string, setup: Setup = {}, path = "ingest") {
    this.#base = base;
    this.url = new URL(`${base}${path}/${this.#id}?${new URLSearchParams({ setup: JSON.stringify(setup) })}`);
  }

  async post(body?: Chunk, headers: Record<string, string> = {}) {
    const response = await fetch(this.url, {
      method: "POST",
      body: body === undefined ? null : bytes(body).slice(),
      headers,
    });
    const answer = await response.text();
    const isJson = /json/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(answer) : answer };
  }

  /** What the handler has done, as soon as that passes `test`. */
  async log(test: (log: Log) => unknown = () => true): Promise<Log> {
    let [deadline, sinkCalls] = [Date.now() + PATIENCE_MS, 0];
    for (let waitMs = 10;; await sleep(waitMs), waitMs = Math.min(waitMs * 1.5, 500)) {
      const log: Log = await (await fetch(`${this.#base}log/${this.#id}`)).json();
      if (test(log)) return { ...log, errors: log.errors.filter((error) => error.includes(this.#id)) };
      // workerd takes one frame of a socket a turn, so a busy server may be slow but steady.
      if (log.sinkCalls > sinkCalls) [deadline, sinkCalls] = [Date.now() + PATIENCE_MS, log.sinkCalls];
      assert(
        Date.now() < deadline,
        `The server never got there: ${log.batches.flat().length} records stored`,
      );
    }
  }

  /** The stored records, once there are at least this many. */
  async stored(atLeast = 0): Promise<unknown[]> {
    return (await this.log((log) => log.batches.flat().length >= atLeast)).batches.flat();
  }

  async release(): Promise<void> {
    await (await fetch(`${this.#base}release/${this.#id}`)).text();
  }

  /** An upload that stays open until it is ended or cut. */
  async upload(headers: Record<string, string> = { "transfer-encoding": "chunked" }) {
    const connection = await Connection.open(this.url, "POST", headers);
    return {
      send: (chunk: Chunk) =>
        headers["content-length"]
          ? connection.write(chunk)
          : connection.write(`${bytes(chunk).length.toString(16)}\r\n`, chunk, "\r\n"),
      end: () => connection.write("0\r\n\r\n"),
      cut: () => connection.close(),
      answer: () => connection.answer().finally(() => connection.close()),
    };
  }

  async connect(headers: Record<string, string> = {}) {
    const socket = new WebSocket(this.url.href.replace("http", "ws"), { headers });
    const acks: Progress[] = [];
    socket.onmessage = ({ data }) => typeof data === "string" && acks.push(JSON.parse(data));
    const closed = new Promise<CloseEvent>((resolve) => socket.onclose = resolve)
      .then(({ code, reason }) => ({ code, reason: reason && JSON.parse(reason) }));
    await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
    const send = (...frames: unknown[]) => {
      for (const frame of frames) {
        socket.send(
          typeof frame === "string" || frame instanceof Uint8Array ? frame.slice() : JSON.stringify(frame),
        );
      }
    };
    return { socket, acks, closed, send };
  }

  /** A WebSocket by hand, which can vanish without a close frame. Its frames hold under 126 bytes. */
  async handshake(headers: Record<string, string> = {}) {
    const connection = await Connection.open(this.url, "GET", {
      "connection": "Upgrade",
      "upgrade": "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": btoa("sixteen bytes..."),
      ...headers,
    });
    return {
      status: (await connection.answer()).status,
      // A text frame, masked with zeros.
      send: (frame: string) => connection.write(Uint8Array.of(0x81, 0x80 | frame.length, 0, 0, 0, 0), frame),
      cut: () => connection.close(),
    };
  }
}

/** HTTP/1.1 by hand, since `fetch` can neither stall an upload nor read an answer during one. */
class Connection {
  readonly #socket: Deno.Conn;

  constructor(socket: Deno.Conn) {
    this.#socket = socket;
  }

  static async open(url: URL, method: string, headers: Record<string, string>): Promise<Connection> {
    const connection = new Connection(await Deno.connect({ hostname: url.hostname, port: Number(url.port) }));
    const fields = Object.entries({ host: url.host, ...headers }).map(([name, value]) =>
      `${name}: ${value}\r\n`
    );
    await connection.write(`${method} ${url.pathname}${url.search} HTTP/1.1\r\n${fields.join("")}\r\n`);
    return connection;
  }

  async write(...pieces: Chunk[]): Promise<void> {
    for (let rest = concat(...pieces); rest.length;) rest = rest.subarray(await this.#socket.write(rest));
  }

  async answer() {
    const buffer = new Uint8Array(4096);
    for (let received = "";;) {
      const count = await this.#socket.read(buffer);
      assert(count, `The connection closed after ${JSON.stringify(received)}`);
      const [head, body] = (received += text(buffer.subarray(0, count))).split("\r\n\r\n");
      if (body === undefined || body.length < Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0)) continue;
      return { status: Number(head.split(" ")[1]), body: body.startsWith("{") ? JSON.parse(body) : body };
    }
  }

  close(): void {
    this.#socket.close();
  }
}

type Open = (setup?: Setup, path?: string) => Route;

/** Runs each test against Hono 4 and Hono 5, on Deno and on workerd. */
export function onEveryServer(
  name: string,
  tests: Record<string, (route: Open, runtime: string) => Promise<void>>,
): void {
  for (const runtime of RUNTIMES) {
    Deno.test(`${name} on ${runtime}`, async (t) => {
      await using server = await serve(runtime, APP);
      for (const version of [4, 5]) {
        const open: Open = (setup, path) => new Route(`${server.url}${version}/`, setup, path);
        for (const [title, test] of Object.entries(tests)) {
          await t.step(`Hono ${version}: ${title}`, () => test(open, runtime));
        }
      }
    });
  }
}
