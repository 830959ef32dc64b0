import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { DeserializationError } from "../../src/errors.ts";
import { iteratorOf } from "../../src/stream/iterator.ts";
import { DEFAULT_MAX_MESSAGE_BYTES } from "../../src/stream/options.ts";
import type { TypeLike } from "../../src/types/type_like.ts";
import { DEFAULT_MAX_DECODED_BYTES, ENTRY } from "../../src/weight.ts";
import { JsonDeserializationSchema } from "../../src/formats/json/schema.ts";
import { guideOf, PartialBuilder } from "../../src/formats/json/partial/mod.ts";

/** A value that is still arriving: each field, at any depth, may be absent. */
export type PartialValue<T> = T extends readonly (infer Element)[] ? PartialValue<Element>[]
  : T extends Record<string, unknown> ? { [K in keyof T]?: PartialValue<T[K]> }
  : T;

/**
 * Each value is a copy of the containers that are still open. A character pays for copying this many elements, so
 * values come less often inside a very long array, and the whole stays linear.
 */
const COPIES_A_CHARACTER = 64;
const FREE_COPIES = 1024;

/**
 * From the pieces of one JSON text, ever fuller values of the type. No value is taken back or changed: strings grow
 * by whole characters, and numbers, enums and tags appear when they are complete. The last value is whole and
 * checked, and is also the generator's result. Input that stops early is a `truncated` error.
 */
export async function* partials<T>(
  texts: Iterable<string> | AsyncIterable<string> | ReadableStream<string>,
  type: TypeLike<T>,
): AsyncGenerator<PartialValue<T>, T, undefined> {
  const schema = new JsonDeserializationSchema(type);
  const pieces = iteratorOf(typeof texts === "string" ? [texts] : texts);
  let builder: PartialBuilder | undefined = new PartialBuilder(guideOf(schema.getProducedType()));
  let text = "";
  let paid = 0;
  let ended = false;
  try {
    for (;;) {
      const next = pieces.next();
      const { done, value: piece } = "then" in next ? await next : next;
      if (done) break;
      if (typeof piece !== "string") throw new TypeError(`Expected a piece of text, got ${typeof piece}`);
      checkSize(text += piece, builder);
      try {
        builder?.push(piece);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        builder = undefined;
        throwIfMalformed(schema, text);
      }
      paid += piece.length * COPIES_A_CHARACTER;
      if (!builder?.grown || FREE_COPIES + paid < builder.width) continue;
      paid = 0;
      yield builder.snapshot() as PartialValue<T>;
    }
    ended = true;
  } finally {
    if (!ended) await pieces.return?.();
  }
  builder = undefined;
  const whole = await decodeWhole(schema, text);
  yield whole as PartialValue<T>;
  return whole;
}

function checkSize(text: string, builder?: PartialBuilder): void {
  if (text.length > DEFAULT_MAX_MESSAGE_BYTES || (builder?.count ?? 0) * ENTRY > DEFAULT_MAX_DECODED_BYTES) {
    throw new DeserializationError("too_large", "the JSON is past the default limits of a message");
  }
}

/** The decoder says what is wrong with the syntax, unless it needs more of the text for that. */
function throwIfMalformed<T>(schema: JsonDeserializationSchema<T>, text: string): void {
  try {
    schema.deserialize(encodeUtf8(text));
  } catch (error) {
    if (error instanceof DeserializationError && error.code === "malformed" && !error.incomplete) throw error;
  }
}

async function decodeWhole<T>(schema: JsonDeserializationSchema<T>, text: string): Promise<T> {
  // Half a character at the very end is a cut, and anywhere else would be replaced.
  const whole = text.replace(/[\ud800-\udbff]$/, "");
  if (!whole.isWellFormed()) throw new DeserializationError("malformed", "the text holds half a character");
  const records: T[] = [];
  try {
    await schema.collect(encodeUtf8(text), { collect: (record) => records.push(record) });
  } catch (error) {
    if (!(error instanceof DeserializationError && error.incomplete)) throw error;
  }
  if (!records.length) throw new DeserializationError("truncated", "the input ended inside the JSON");
  return records[0];
}
