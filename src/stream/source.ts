import { viewOf } from "../bytes/view.ts";
import type { DeserializationError } from "../errors.ts";

/** Every shell and adapter reduces its input to one of these. */
export type Source = ByteSource | MessageSource;

/** A message that its transport has already marked off. */
export interface Message {
  /** They must not change until the source is next read. */
  readonly bytes: Uint8Array;
  /** Its number in the transport, such as a Kafka offset. The default is how many bytes came before it. */
  readonly offset?: number;
  /** What else goes into its context. */
  readonly details?: Readonly<Record<string, unknown>>;
  /** What `maxMessageBytes` judges, if not the length of `bytes`. */
  readonly size?: number;
  /** Why it must not be decoded. */
  readonly error?: DeserializationError;
}

/** A source of whole messages. It needs no framing. */
export interface MessageSource {
  /** The next messages, or `undefined` at a clean end. It is called once all earlier ones have been dealt with. */
  readMessages(): Promise<readonly Message[] | undefined>;
  /** No more is wanted. It may come while a read is waiting, and must not throw. */
  cancel(reason?: unknown): void;
}

/** A source of bytes, in which a framing finds the messages. */
export interface ByteSource {
  /** The next chunk, or `undefined` at a clean end. It is not called again until it settles. */
  read(): Promise<Uint8Array | undefined>;
  /** Whether all the bytes that were announced have come, so that the next read will not have to wait. */
  isSpent?(): boolean;
  /** The driver has copied the last chunk and no longer needs it. */
  release?(): void;
  /** No more is wanted. It may come while a `read` is waiting, and must not throw. */
  cancel(reason?: unknown): void;
  /** The Content-Type, if the transport gives one. */
  readonly contentType?: string;
}

export const ignore = (): void => {};

export function checkChunk(chunk: unknown): Uint8Array {
  if (chunk instanceof Uint8Array) return chunk;
  if (chunk instanceof ArrayBuffer || ArrayBuffer.isView(chunk)) return viewOf(chunk);
  throw new TypeError(
    `Expected a chunk of bytes, got ${typeof chunk}: text goes through a TextEncoderStream first`,
  );
}

export function streamSource(stream: ReadableStream<Uint8Array>, contentType?: string): ByteSource {
  const reader = stream.getReader();
  return {
    contentType,
    read: () => reader.read().then(({ done, value }) => done ? undefined : checkChunk(value)),
    cancel: (reason) => void reader.cancel(reason).catch(ignore),
  };
}

export function iterableSource(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  contentType?: string,
): ByteSource {
  const iterator = Symbol.asyncIterator in chunks
    ? chunks[Symbol.asyncIterator]()
    : chunks[Symbol.iterator]();
  return {
    contentType,
    async read(): Promise<Uint8Array | undefined> {
      const { done, value } = await iterator.next();
      return done ? undefined : checkChunk(value);
    },
    cancel() {
      // An iterator's `return` waits behind a pending `next`, so a silent Node stream must be told directly.
      (chunks as { destroy?(): void }).destroy?.();
      (async () => await iterator.return?.())().catch(ignore);
    },
  };
}
