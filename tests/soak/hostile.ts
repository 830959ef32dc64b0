// Senders whose few bytes stand for much memory or work. Each gives the status or close code that it got.
import zlib from "node:zlib";
import { Route } from "../hono/client.ts";
import { type Chunk, concat, hex, sleep } from "../support/streams.ts";
import { MIB } from "./server.ts";

export interface Hostile {
  /** The answers that it may get, beside a refusal for want of memory. */
  readonly answers: readonly number[];
  /** One that stalls does so until `released` settles. */
  send(url: string, released: Promise<unknown>): Promise<number>;
}

const gzip = (...pieces: Chunk[]) => zlib.gzipSync(concat(...pieces));
const filled = (length: number, byte: number) => new Uint8Array(length).fill(byte);
const list = (element: string, count: number) => `[${`${element},`.repeat(count - 1)}${element}]`;

export function routeAt(url: string, path: string): Route {
  return Object.assign(new Route(url), { url: new URL(path, url) });
}

function posting(path: string, answers: number[], body: Uint8Array, encoding = "gzip"): Hostile {
  const headers = { "content-encoding": encoding, "content-length": String(body.length) };
  return {
    answers,
    async send(url) {
      const upload = await routeAt(url, path).upload(headers);
      await upload.send(body);
      return (await upload.answer()).status;
    },
  };
}

/** Sends `body`, and keeps the upload open. */
function stalling(answers: number[], body: Uint8Array, encoding: string): Hostile {
  return {
    // On a slow machine, the stall can outlast the server's patience.
    answers: [...answers, 408],
    async send(url, released) {
      const upload = await routeAt(url, "text").upload({
        "transfer-encoding": "chunked",
        "content-encoding": encoding,
      });
      await upload.send(body);
      const answer = upload.answer();
      await Promise.race([answer, released]);
      // It may have been answered, and closed, already.
      await upload.end().catch(() => {});
      return (await answer).status;
    },
  };
}

const longLine = filled(15 * MIB, 0x61);
const brotliOptions = {
  params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5, [zlib.constants.BROTLI_PARAM_LGWIN]: 24 },
};
const shortLines = `${"a".repeat(999)}\n`.repeat(15_000);
const zstdOptions = { params: { [zlib.constants.ZSTD_c_windowLog]: 24 } };
const heavy = gzip(`{"a":${list("{}", 400_000)}}\n`);

/** Each of these is within every limit of its own, and holds memory for as long as it is let. */
export const HOARDERS: Record<string, Hostile> = {
  "a stalled line in brotli": stalling([200], zlib.brotliCompressSync(longLine, brotliOptions), "br"),
  "a stalled line in gzip": stalling([200], gzip(longLine), "gzip"),
  "a stall after a long line": stalling([200], gzip(longLine, "\n"), "gzip"),
  "a stall with a full zstd window": stalling([200], zlib.zstdCompressSync(shortLines, zstdOptions), "zstd"),
  "a heavy message for a slow sink": posting("held", [200], heavy),
  "a heavy message for a slow handler": posting("own", [200], heavy),
  "heavy messages in a row for a handler": posting("own", [200], concat(heavy, heavy, heavy)),
  "heavy messages in a row for a sink": posting("held", [200], concat(heavy, heavy, heavy)),
  "a socket 15 MB ahead of its sink": {
    answers: [1000],
    async send(url, released) {
      const { socket, closed } = await routeAt(url, "held").connect();
      const frame = new Uint8Array(50_000).fill(0x61);
      for (let i = 0; i < 300; i++) socket.send(frame);
      while (socket.bufferedAmount > 0 && socket.readyState === WebSocket.OPEN) await sleep(20);
      await released;
      // Deno answers a close by itself, so the server gets time to close first.
      await Promise.race([closed, sleep(1500)]);
      socket.close(1000);
      return (await closed).code;
    },
  },
};

/** These take time. */
export const GRINDERS: Record<string, Hostile> = {
  "blank lines, gzipped twice": posting(
    "numbered",
    [413],
    gzip(concat(...Array(1024).fill(gzip(filled(MIB, 10))))),
    "gzip, gzip",
  ),
  "empty gzip members, gzipped": posting(
    "numbered",
    [200],
    gzip(concat(...Array(5000).fill(gzip("")))),
    "gzip, gzip",
  ),
  "bad lines that are skipped": posting("skip", [413], gzip("x\n".repeat(37_500_000))),
  "bad lines that inflate less": posting("skip", [413], gzip('{"n":"x"}\n'.repeat(3_750_000))),
  "bad lines that are kept": posting("keep", [200], gzip(`${"x".repeat(60_000)}\n`.repeat(10))),
};

/** One message of each would fill the heap. */
export const BOMBS: Record<string, Hostile> = {
  "MessagePack maps in an ignored field": posting(
    "msgpack",
    [200],
    gzip(hex("82 a16e 01 a178 dd001e8480"), filled(2e6, 0x80)),
  ),
  "empty Avro arrays": posting("avro", [413], gzip(hex("80a4e803"), filled(4e6 + 1, 0))),
  "empty Flink lists": posting("flink", [413], gzip(hex("003d0900"), filled(16e6, 0))),
  "numbers for Zod's strings": posting("zod", [413, 422], gzip(`{"a":${list("1", 500_000)}}`)),
  "empty byte strings": posting("bytes", [413], gzip(`{"a":${list('""', 3e6)}}`)),
  "a list of longs": posting("longs", [413], gzip(`{"a":${list("1", 7e6)}}`)),
  "empty objects as GENERIC": posting("generic", [413], gzip(`{"a":${list("{}", 5e6)}}`)),
  "empty objects as a remote error": posting(
    "numbered",
    [400, 413, 422],
    gzip(`{"error":${list("{}", 5e6)}}`),
  ),
  "a CSV cell of quotes": posting("csv", [200, 413], gzip(`a\n"${'a""'.repeat(5e6)}"\n`)),
  "CSV rows of empty cells": posting("csv", [200, 400, 413], gzip(`a${",".repeat(99_990)}\n`.repeat(41))),
};

/** Whether that is an answer that the sender may get. */
export function isAllowed({ answers }: Hostile, answer: number): boolean {
  return answers.includes(answer) || answer === 503 || answer === 1013;
}
