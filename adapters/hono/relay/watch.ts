// Decodes what passes to the client, and settles how the client's body ends.
import { CLOSE_BRACE, LF } from "../../../src/bytes/ascii.ts";
import { DeserializationError } from "../../../src/errors.ts";
import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import type { Driver } from "../../../src/stream/driver.ts";
import { type ByteSource, ignore } from "../../../src/stream/source.ts";
import { Credentials, MaskingDriver } from "../../fetch/credentials.ts";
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
  readonly #options: RelayOptions<T>;
  readonly #driver: Driver<T>;
  readonly #requiresEnd: boolean;
  readonly #tail = new Tail();
  /** The upstream ended inside an event, which was then decoded as it stood. */
  #closedLastEvent = false;
  /** Something other than the decoding went wrong, so the rest is not passed on. */
  #stopped = false;

  constructor(passage: Passage, schema: DeserializationSchema<T>, options: RelayOptions<T>) {
    this.contentType = passage.upstream.headers.get("content-type") ?? "";
    this.#passage = passage;
    this.#options = options;
    // A model that was not asked to stream answers with one JSON value, which has no end marker.
    const isJson = /^application\/json\s*(;|$)/i.test(this.contentType);
    const framing = isJson && options.framing?.requiresEnd ? undefined : options.framing;
    this.#requiresEnd = Boolean(options.requireEnd ?? framing?.requiresEnd);
    const credentials = new Credentials().addFrom(URL.parse(passage.upstream.url));
    this.#driver = new MaskingDriver(this, schema, {
      ...options,
      framing,
      idleTimeoutMs: undefined, // The passage's own does not count the wait for the client.
      onError: (error) => this.#setAside(error),
    }, () => credentials);
  }

  async read(): Promise<Uint8Array | undefined> {
    const chunk = await this.#stopIfFails(() => this.#passage.pass());
    if (this.#passage.left) this.#driver.cancel();
    if (chunk) {
      this.#tail.add(chunk);
      return chunk;
    }
    // Some servers leave out the last blank line. Whether that event is whole shows when it is decoded.
    const mayBeWhole = this.#tail.lastByte === LF || this.#tail.lastByte === CLOSE_BRACE;
    if (this.#closedLastEvent || !mayBeWhole || !/text\/event-stream/i.test(this.contentType)) return;
    this.#closedLastEvent = true;
    return Uint8Array.of(LF, LF);
  }

  /** The bytes go on to the client when the decoding has stopped. */
  readonly cancel = ignore;

  async run(): Promise<End> {
    const passage = this.#passage;
    const { stats } = this.#driver;
    const failure = await this.#decode();
    if (!failure) {
      const outcome = passage.left && !this.#driver.ended ? "left" : "complete";
      await passRest(passage, LINGER_MS);
      passage.close();
      return { outcome, stats };
    }

    const code = failure.error instanceof DeserializationError ? failure.error.code : undefined;
    const stopped = this.#stopped || !code || code === "truncated" || await passRest(passage);
    // An error that the upstream reported has reached the client in its own words.
    if (stopped || (this.#requiresEnd && code !== "remote")) await passage.breakOff();
    else passage.close();
    return { outcome: "failed", stats, ...failure };
  }

  async #decode(): Promise<{ error: unknown } | undefined> {
    const { onRecord } = this.#options;
    try {
      for (let batch; (batch = await this.#driver.read());) {
        for (let i = 0; onRecord && i < batch.records.length; i++) {
          const [record, context] = [batch.records[i], batch.contextAt(i)];
          await this.#stopIfFails(() => onRecord(record, context));
        }
      }
    } catch (error) {
      this.#driver.cancel();
      const lacksEnd = !this.#stopped && error instanceof DeserializationError && error.code === "truncated";
      const cause = lacksEnd && this.#tail.reportedError();
      if (!cause) return { error };
      return { error: new DeserializationError("remote", "the upstream ended with an error", { cause }) };
    }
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
    return this.#stopIfFails(() => {
      if (onError === "fail") throw error;
      if (onError !== "skip") return onError(error);
    });
  }

  async #stopIfFails<R>(work: () => R | Promise<R>): Promise<R> {
    try {
      return await work();
    } catch (error) {
      this.#stopped = true;
      throw error;
    }
  }
}
