// Decodes what passes to the client, and settles how the client's body ends.
import { CLOSE_BRACE, CR, isSpace, LF, OPEN_BRACE, OPEN_BRACKET } from "../../../src/bytes/ascii.ts";
import { DeserializationError } from "../../../src/errors.ts";
import { mediaTypeOf } from "../../../src/framing/content_type.ts";
import type { Framing } from "../../../src/framing/framer.ts";
import { SseFramer } from "../../../src/framing/sse_framer.ts";
import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import type { Driver } from "../../../src/stream/driver.ts";
import { type ByteSource, ignore } from "../../../src/stream/source.ts";
import { Credentials, MaskingDriver } from "../../fetch/credentials.ts";
import { within } from "../patience.ts";
import { NO_STATS, type RelayEnd, type RelayOptions } from "./options.ts";
import type { Passage } from "./passage.ts";
import { Tail } from "./tail.ts";

type End = Omit<RelayEnd, "status">;

/** How long a silent upstream is kept after the end of its stream, in case it has last bytes to send. */
const LINGER_MS = 1000;

/** Throws a TypeError at once for options that cannot work. The promise never rejects. */
export function watch<T>(
  passage: Passage,
  schema: DeserializationSchema<T>,
  options: RelayOptions<T>,
): Promise<End> {
  return passage.upstream.ok ? new Watch(passage, schema, options).run() : passRefusal(passage);
}

async function passRefusal(passage: Passage): Promise<End> {
  const error = await passRest(passage);
  await (error ? passage.breakOff() : passage.close());
  return { outcome: "refused", stats: NO_STATS, ...error };
}

async function passRest(passage: Passage, timeoutMs?: number): Promise<{ error: unknown } | undefined> {
  try {
    while (await passage.pass(timeoutMs));
  } catch (error) {
    return { error };
  }
}

class Watch<T> implements ByteSource {
  readonly contentType: string;
  readonly #passage: Passage;
  readonly #schema: DeserializationSchema<T>;
  readonly #options: RelayOptions<T>;
  readonly #credentials: Credentials;
  readonly #tail = new Tail();
  #driver: Driver<T>;
  /** The chunk that was passed on to see how the body begins, until it is decoded. */
  #peeked?: Uint8Array;
  /** The body is labelled as JSON, and begins as an object. */
  #opensObject = false;
  /** A record has passed the test in `requireEnd`. */
  #provenComplete = false;
  /** The first error that the upstream reported in its stream. */
  #report?: DeserializationError;
  #reportedAt?: number;
  /** The upstream ended inside an event, which was then decoded as it stood. */
  #closedLastEvent = false;
  /** What went wrong other than the decoding, so that the rest is not passed on. */
  #stoppedBy?: "upstream" | "callback";

  constructor(passage: Passage, schema: DeserializationSchema<T>, options: RelayOptions<T>) {
    this.contentType = passage.upstream.headers.get("content-type") ?? "";
    this.#passage = passage;
    this.#schema = schema;
    this.#options = options;
    this.#credentials = new Credentials().addFrom(URL.parse(passage.upstream.url));
    this.#driver = this.#driverFor(options.framing);
  }

  async read(): Promise<Uint8Array | undefined> {
    const chunk = this.#peeked ?? await this.#stopIfFails("upstream", () => this.#passage.pass());
    this.#peeked = undefined;
    if (chunk) {
      this.#tail.add(chunk);
      return chunk;
    }
    if (this.#passage.left) this.#driver.cancel();
    // Some servers leave out the last blank line. Whether that event is whole shows when it is decoded.
    const mayBeWhole = [LF, CR, CLOSE_BRACE].includes(this.#tail.lastByte!);
    if (this.#closedLastEvent || !mayBeWhole || !this.#readsEvents) return;
    this.#closedLastEvent = true;
    return Uint8Array.of(LF, LF);
  }

  /** The bytes go on to the client when the decoding has stopped. */
  readonly cancel = ignore;

  async run(): Promise<End> {
    const passage = this.#passage;
    const failure = await this.#decode().catch((error) => this.#failureOf(error));
    const { stats, ended } = this.#driver;
    const left = passage.left && !ended && !this.#provenComplete;
    if (!failure) await passRest(passage, LINGER_MS);
    await (failure && await this.#breaksBody(failure.error) ? passage.breakOff() : passage.close());
    // The upstream's own words say more than the cut that may follow them.
    const error = this.#report && this.#stoppedBy !== "callback" ? { error: this.#report } : failure;
    return { outcome: error ? "failed" : left ? "left" : "complete", stats, ...error };
  }

  get #readsEvents(): boolean {
    return this.#driver.framer instanceof SseFramer;
  }

  #driverFor(framing: Framing | undefined): Driver<T> {
    const { requireEnd } = this.#options;
    return new MaskingDriver(this, this.#schema, {
      ...this.#options,
      framing,
      requireEnd: typeof requireEnd === "function"
        ? (record) => this.#provenComplete = requireEnd(record)
        : requireEnd,
      idleTimeoutMs: undefined, // The passage's own does not count the wait for the client.
      onError: (error) => this.#setAside(error),
      onReport: (error) => this.#noteReport(error),
    }, () => this.#credentials);
  }

  /** A model that was not asked to stream answers with JSON, and some servers label their events as that. */
  async #lookAtJson(): Promise<void> {
    const { signal } = this.#options;
    const pass = () => within(this.#passage.pass(), { signal });
    let first: number | undefined;
    while (first === undefined && (this.#peeked = await this.#stopIfFails("upstream", pass))) {
      first = this.#peeked.find((byte) => !isSpace(byte));
    }
    this.#opensObject = first === OPEN_BRACE;
    if (!this.#readsEvents || (first !== OPEN_BRACE && first !== OPEN_BRACKET)) return;
    this.#driver.cancel();
    this.#driver = this.#driverFor(undefined);
  }

  async #decode(): Promise<undefined> {
    const { onRecord } = this.#options;
    if (/[/+]json$/.test(mediaTypeOf(this.contentType))) await this.#lookAtJson();
    for (let batch; (batch = await this.#driver.read());) {
      for (let i = 0; onRecord && i < batch.records.length; i++) {
        const [record, context] = [batch.records[i], batch.contextAt(i)];
        await this.#stopIfFails("callback", () => onRecord(record, context));
      }
    }
  }

  /** What stopped the decoding, unless the upstream ended in a way that needs no end of the stream. */
  #failureOf(error: unknown): { error: unknown } | undefined {
    this.#driver.cancel();
    if (this.#stoppedBy || !(error instanceof DeserializationError)) return { error };
    // An error that the upstream reported has reached the client in its own words.
    if (error.code === "remote") return void (this.#report ??= error);
    if (error.code !== "truncated") return { error };
    const cause = this.#tail.reportedError();
    if (cause) {
      this.#report ??= new DeserializationError("remote", "the upstream ended with an error", { cause });
    }
    const isOneAnswer = this.#opensObject && this.#driver.stats.messages === 1;
    // An error with bytes is about a message that was cut.
    if (!cause && (error.bytes || !(this.#report || isOneAnswer))) return { error };
  }

  /** A usage may follow a reported error, so the decoding goes on, if the framer can get past it. */
  #noteReport(error: DeserializationError): void {
    if (error.context!.offset === this.#reportedAt) throw error;
    this.#reportedAt = error.context!.offset;
    this.#report ??= this.#credentials.mask(error);
  }

  /** After a fault in the framing alone, the rest is passed on. It can look complete only if no end is required. */
  async #breaksBody(error: unknown): Promise<boolean> {
    const { framing, requireEnd = framing?.requiresEnd } = this.#options;
    if (this.#stoppedBy || !(error instanceof DeserializationError) || error.code === "truncated") {
      return true;
    }
    return Boolean(await passRest(this.#passage) ?? requireEnd);
  }

  #setAside(error: DeserializationError): Promise<unknown> {
    const { onError = console.error } = this.#options;
    const { code, reason, context, bytes } = error;
    if (this.#closedLastEvent && code === "malformed") {
      throw new DeserializationError("truncated", `the input ended inside a message: ${reason}`, {
        context,
        bytes,
      });
    }
    return this.#stopIfFails("callback", () => {
      if (onError === "fail") throw error;
      if (onError !== "skip") return onError(error);
    });
  }

  async #stopIfFails<R>(part: "upstream" | "callback", work: () => R | Promise<R>): Promise<R> {
    try {
      return await work();
    } catch (error) {
      this.#stoppedBy = part;
      throw error;
    }
  }
}
