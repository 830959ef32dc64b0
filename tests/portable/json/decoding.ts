// Decodes one JSON text by every route, so that a table of cases covers them all.
import { assertEquals, assertInstanceOf, assertStringIncludes } from "@std/assert";
import { DeserializationError, Frame, type TypeInformation, Types } from "../../../mod.ts";
import { clip } from "../../../src/errors.ts";
import { JsonDecoder } from "../../../src/formats/json/decoder.ts";
import { ByteBuffer } from "../../../src/bytes/byte_buffer.ts";
import { orThrow } from "../../../src/types/mismatch.ts";
import { bytes, type Chunk, concat } from "../../support/streams.ts";

/** A value as text that shows what `assertEquals` may overlook, such as the order of keys and entries. */
export function exactly(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) {
    return `${typeof value} ${Object.is(value, -0) ? "-0" : value}`;
  }
  const prototype = Object.getPrototypeOf(value);
  const name = `${Object.isFrozen(value) ? "frozen " : ""}${
    prototype === Object.prototype ? "" : prototype.constructor.name
  }`;
  if (value instanceof Date) return `Date ${+value}`;
  if (/Temporal/.test(Object.prototype.toString.call(value))) return `${name} ${value}`;
  const entries = value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value);
  return `${name}{${entries.map(([key, each]) => `${exactly(key)}: ${exactly(each)}`).join(", ")}}`;
}

/** The message among other bytes, as it lies in a stream. What follows would complete much that is cut. */
export function frameOf(message: Chunk, following = '1"}]'): Frame {
  const buffer = new ByteBuffer();
  buffer.append(concat("[", message, following));
  return new Frame(buffer, 1, 1 + bytes(message).length);
}

/** The plain decoder's value or error, having checked that the kernel agrees or gives up. */
export function decodeBoth(decoder: JsonDecoder, message: Chunk, following?: string) {
  let fast;
  try {
    fast = orThrow(decoder.decodeFast(frameOf(message, following)));
  } catch (thrown) {
    assertInstanceOf(thrown, DeserializationError);
    fast = thrown;
  }
  let value, error;
  try {
    value = decoder.decodePlain(frameOf(message, following));
  } catch (thrown) {
    assertInstanceOf(thrown, DeserializationError);
    error = thrown;
  }
  if (fast !== undefined) {
    const outcome = fast instanceof DeserializationError ? fast.message : exactly(fast);
    assertEquals(outcome, error?.message ?? exactly(value), "the decoders differ");
  }
  return { value, error, wasFast: fast !== undefined };
}

export interface Cases {
  /** Each text beside its value. */
  readonly reads?: [text: string, value: unknown][];
  /** Texts that are `invalid`: alone, or beside their path and a part of their message. */
  readonly refuses?: (string | [text: string, path: string, includes?: string])[];
  readonly tooLarge?: string[];
}

/**
 * Registers a test of a type, alone and as an element. The decoders are built here, at module level, where
 * Workers let them generate code.
 */
export function testType(name: string, type: TypeInformation, cases: Cases): void {
  const alone = new JsonDecoder(type);
  const inList = new JsonDecoder(Types.LIST(type));
  const errorOf = (text: string) => {
    const [error, nested] = [decodeBoth(alone, text).error, decodeBoth(inList, `[${text}]`).error];
    assertEquals([nested?.code, nested?.path], [error?.code, error?.path?.replace("$", "$[0]")], clip(text));
    return error;
  };
  Deno.test(name, () => {
    for (const [text, expected] of cases.reads ?? []) {
      assertEquals(errorOf(text)?.message, undefined);
      assertEquals(exactly(decodeBoth(alone, text).value), exactly(expected), clip(text));
      assertEquals(exactly(decodeBoth(inList, `[${text}]`).value), exactly([expected]), clip(text));
    }
    for (const each of cases.refuses ?? []) {
      const [text, path = "$", includes = ""] = typeof each === "string" ? [each] : each;
      const error = errorOf(text);
      assertEquals([error?.code, error?.path], ["invalid", path], clip(text));
      assertStringIncludes(error!.message, includes);
    }
    for (const text of cases.tooLarge ?? []) assertEquals(errorOf(text)?.code, "too_large", clip(text));
  });
}
