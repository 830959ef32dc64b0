// The steps of a parser that is a generator: it yields `undefined` for more bytes, and so never reads one twice.
import type { ByteBuffer } from "../../../bytes/byte_buffer.ts";
import { DatumInput } from "../datum_input.ts";

export type Parser<Result> = Generator<undefined, Result, void>;

const MAX_LONG_BYTES = 10;

export function* waitFor(input: ByteBuffer, length: number): Parser<void> {
  while (input.length < length) yield;
}

/** A long too large for a number is far past every limit, so it need not be exact. */
export function* takeLong(input: ByteBuffer): Parser<number> {
  let length = 0;
  while (length < MAX_LONG_BYTES) {
    yield* waitFor(input, ++length);
    if (input.bytes[input.start + length - 1] <= 0x7f) break;
  }
  const value = new DatumInput(input, input.start, input.start + MAX_LONG_BYTES + 1).long();
  input.start += length;
  return Number(value);
}

export function* takeBytes(input: ByteBuffer, length: number): Parser<Uint8Array> {
  yield* waitFor(input, length);
  return input.bytes.slice(input.start, input.start += length);
}

/** Passes bytes without keeping them. */
export function* drop(input: ByteBuffer, length: number): Parser<void> {
  for (; length > input.length; yield) {
    length -= input.length;
    input.start = input.end;
  }
  input.start += length;
}
