// Records as Kafka clients shape them.
import { decodeUtf8, encodeUtf8 } from "../../src/bytes/utf8.ts";
import { viewOf } from "../../src/bytes/view.ts";
import { iteratorOf } from "../../src/stream/iterator.ts";
import { ignore } from "../../src/stream/source.ts";
import { show } from "../../src/types/mismatch.ts";
import type { Arrivals, KafkaHeader, KafkaRecord } from "./record.ts";

/** A record without its topic and partition. Text stands for its UTF-8 bytes. */
export interface ClientMessage {
  /** Its place in the partition. */
  readonly offset: number | bigint | string;
  /** Its key, if it has one. */
  readonly key?: Uint8Array | ArrayBuffer | string | null;
  /** Null or absent in a tombstone. */
  readonly value?: Uint8Array | ArrayBuffer | string | null;
  /** Milliseconds since 1970. */
  readonly timestamp?: number | bigint | string | Date | null;
  /** An object or `Map` by name, or an array of `{ key, value }`, `{ name: value }` or `[name, value]`. */
  readonly headers?: object | null;
}

/** A record, or what kafkajs hands to `eachMessage`, or the `batch` that it hands to `eachBatch`. */
export type ClientBatch =
  & { readonly topic: string; readonly partition: number }
  & (ClientMessage | { readonly message: ClientMessage } | { readonly messages: readonly ClientMessage[] });

/** Any number of records that have arrived together. */
export type ClientRecords = ClientBatch | readonly ClientBatch[];

/** Whatever `decodeKafka` can read. */
export type KafkaInput = ClientRecords | Iterable<ClientRecords> | AsyncIterable<ClientRecords>;

export function clientArrivals(input: KafkaInput): Arrivals {
  if (typeof input !== "object" || input === null) {
    throw new TypeError(`Expected Kafka records or an iterable of them, got ${show(input)}`);
  }
  const iterator = arrivalsIn(input);
  return {
    async read() {
      const { done, value } = await iterator.next();
      return done ? undefined : recordsIn(value);
    },
    cancel(reason) {
      // An iterator's `return` waits behind a pending `next`, so a silent Node stream must be told directly.
      (input as { destroy?(): void }).destroy?.();
      (async () => await iterator.return?.(reason))().catch(ignore);
    },
  };
}

function arrivalsIn(input: KafkaInput): Iterator<ClientRecords> | AsyncIterator<ClientRecords> {
  if (input instanceof ReadableStream || Symbol.asyncIterator in input) {
    return iteratorOf<ClientRecords>(input);
  }
  const isLazy = Symbol.iterator in input && !Array.isArray(input);
  return (isLazy ? input as Iterable<ClientRecords> : [input as ClientRecords])[Symbol.iterator]();
}

function* recordsIn(records: ClientRecords): Generator<KafkaRecord> {
  for (const each of (Array.isArray(records) ? records.flat() : [records]) as ClientBatch[]) {
    if (typeof each?.topic !== "string" || !Number.isInteger(each.partition)) {
      throw new TypeError(`A Kafka record needs a topic and a partition, got ${show(each)}`);
    }
    const messages = "messages" in each ? each.messages : ["message" in each ? each.message : each];
    for (const message of messages) yield recordOf(each.topic, each.partition, message);
  }
}

function recordOf(topic: string, partition: number, message: ClientMessage): KafkaRecord {
  const offset = /^\d+$/.test(String(message.offset)) ? Number(message.offset) : NaN;
  if (!(offset < Number.MAX_SAFE_INTEGER)) {
    throw new TypeError(`A Kafka record needs an offset from 0 to 2^53 - 2, got ${show(message.offset)}`);
  }
  // Kafka's own mark for a record with no timestamp is -1.
  const timestamp = Number(message.timestamp ?? -1);
  return {
    topic,
    partition,
    offset,
    timestamp: timestamp >= 0 ? timestamp : undefined,
    headers: headersOf(message.headers ?? []),
    key: bytesOf(message.key, "key")?.slice() ?? null,
    value: bytesOf(message.value, "value"),
  };
}

function headersOf(headers: object): KafkaHeader[] {
  const pairs = Symbol.iterator in headers
    ? [...headers as Iterable<object>].flatMap(pairsIn)
    : Object.entries(headers);
  // kafkajs gathers the values of a repeated name in an array.
  return pairs.flatMap(([name, values]) =>
    [values].flat().map((value) => ({
      key: typeof name === "string" ? name : decodeUtf8(bytesOf(name, "header name")!),
      value: bytesOf(value, "header")?.slice() ?? null,
    }))
  );
}

function pairsIn(header: object): [unknown, unknown][] {
  if (Array.isArray(header)) return [header as [unknown, unknown]];
  return "key" in header && "value" in header ? [[header.key, header.value]] : Object.entries(header);
}

/** A plain view, since `slice` on a Node Buffer does not copy, and would pin the client's whole fetch. */
function bytesOf(given: unknown, role: string): Uint8Array | null {
  if (given === null || given === undefined) return null;
  if (given instanceof ArrayBuffer || ArrayBuffer.isView(given)) return viewOf(given);
  if (typeof given === "string") return encodeUtf8(given);
  throw new TypeError(`A Kafka record's ${role} must be bytes or text, got ${show(given)}`);
}
