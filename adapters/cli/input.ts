import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { decode, SimpleStringSchema } from "../../mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { messageOf } from "../../src/errors.ts";
import { type AvroHeader, readAvroHeader } from "../avro/mod.ts";
import { decompress } from "../compression/mod.ts";
import { asUsage, type Pairs } from "./arguments.ts";
import { Spool } from "./spool.ts";

type Chunks = AsyncIterable<Uint8Array>;

const EXTENSIONS = /(?:\.([a-z]+))??(?:\.(gz|gzip|zst|zstd|br))?$/;

/** A file, a download or standard input, decompressed. */
export class Input {
  /** In lower case, without its dot and without that of a compression. */
  readonly extension?: string;
  readonly contentType?: string;
  /** Counted before decompression. It changes as the input is read. */
  readonly progress: { bytes: number; totalBytes?: number };
  /** After `lookAtStart`, the header, if the input is an Avro container. */
  avroHeader?: AvroHeader;
  readonly #brotli: boolean;
  readonly #reopen?: () => Response;
  /** What has been looked at, and is still to be read. */
  readonly #start: Uint8Array[] = [];
  #rest?: AsyncIterator<Uint8Array>;
  #spool?: Spool;

  private constructor(name: string, response: Response, reopen?: () => Response) {
    const [, extension, compression] = EXTENSIONS.exec(name.toLowerCase())!;
    // `fetch` has undone such an encoding, but left its header and the length that went with it.
    const decoded = /^(gzip|br)$/i.test(response.headers.get("content-encoding") ?? "");
    this.extension = extension;
    this.contentType = response.headers.get("content-type") ?? undefined;
    this.progress = {
      bytes: 0,
      totalBytes: decoded ? undefined : Number(response.headers.get("content-length")),
    };
    // Brotli alone has no first bytes to be known by.
    this.#brotli = compression === "br" && !decoded;
    this.#reopen = reopen;
    this.#rest = this.#chunksOf(response);
  }

  static async open(source: string, headers: Pairs, stdin: () => Chunks): Promise<Input> {
    if (source === "-") return new Input("", new Response(streamOf(stdin())));
    if (/^https?:\/\//i.test(source)) {
      const request = asUsage(() => new Request(source, { headers }));
      return new Input(new URL(source).pathname, await download(request));
    }
    const file = await stat(source).catch((cause) => {
      throw cause.code === "ENOENT" ? new Error(`there is no file ${source}`, { cause }) : cause;
    });
    if (file.isDirectory()) throw new Error(`${source} is a folder`);
    const open = () =>
      new Response(streamOf(createReadStream(source)), { headers: { "content-length": String(file.size) } });
    return new Input(source, open(), file.isFile() ? open : undefined);
  }

  get avroSchema(): string | undefined {
    return this.avroHeader?.schema;
  }

  /** Whether it can be read twice at no cost, and will end. */
  get isFile(): boolean {
    return this.#reopen !== undefined;
  }

  /** Returns the first bytes, which are still to be read: all of an Avro header, or else one chunk. */
  async lookAtStart(idleTimeoutMs?: number): Promise<Uint8Array> {
    for (let next; !(next = await within(idleTimeoutMs, this.#rest!.next())).done;) {
      this.#start.push(next.value);
      const start = joinBytes(this.#start);
      if (!"Obj\x01".startsWith(String.fromCharCode(...start.subarray(0, 4)))) break;
      if ((this.avroHeader = readAvroHeader(start)) !== undefined) break;
    }
    return joinBytes(this.#start);
  }

  /** The bytes from their start. With `again`, they can be read once more afterwards. */
  read(again: boolean): ReadableStream<Uint8Array> {
    if (again && !this.#reopen) this.#spool ??= new Spool(this.#unread());
    return Object.assign(streamOf(this.#spool ?? this.#unread()), { contentType: this.contentType });
  }

  close(): void {
    this.#spool?.close();
  }

  async *#unread(): AsyncGenerator<Uint8Array> {
    const rest = this.#rest ?? this.#chunksOf(this.#reopen!());
    this.#rest = undefined;
    yield* this.#start.splice(0);
    yield* { [Symbol.asyncIterator]: () => rest };
  }

  #chunksOf(response: Response): AsyncIterator<Uint8Array> {
    const { progress } = this;
    progress.bytes = 0;
    async function* counted() {
      for await (const chunk of response.body ?? []) {
        progress.bytes += chunk.length;
        yield chunk;
      }
    }
    const sent = new Response(streamOf(counted()), { headers: response.headers });
    return decompress(sent, this.#brotli ? "br" : undefined).values();
  }
}

/** It reads nothing ahead, so that an error has no chunk to discard. */
function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      // The `slice` of Node's Buffer makes no copy.
      else controller.enqueue(new Uint8Array(value.buffer, value.byteOffset, value.length));
    },
    // Not awaited, since it waits for a read that may never end.
    cancel: () => void iterator.return?.().catch(() => {}),
  }, { highWaterMark: 0 });
}

function within<T>(ms: number | undefined, step: Promise<T>): Promise<T> {
  if (ms === undefined || ms >= 2 ** 31) return step;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`nothing arrived within idleTimeoutMs (${ms})`)), ms);
    step.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

async function download(request: Request): Promise<Response> {
  const response = await fetch(request).catch((cause) => {
    throw new Error(`cannot fetch: ${messageOf(cause.cause ?? cause)}`, { cause });
  });
  // The library says what the server answered, with any credentials masked.
  if (!response.ok) await decode(response, new SimpleStringSchema()).values().next();
  return response;
}
