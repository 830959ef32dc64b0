import { showByte } from "../bytes/ascii.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "./finder.ts";
import { Frame } from "./frame.ts";
import type { Boundary, Framer, Framing } from "./framer.ts";
import { AFTER_U32BE, AFTER_U32LE, AFTER_VARINT } from "./layouts.ts";

/** How a message's length is written before it. `"grpc"` is a flag byte and then `"u32be"`. */
export type LengthPrefix = "u32be" | "u32le" | "varint" | "grpc";

/** Options for `Framing.lengthPrefixed`. */
export interface LengthPrefixedOptions {
  /** The default is `"u32be"`. */
  readonly prefix?: LengthPrefix;
}

/** Each prefix's size; for a varint, its greatest. */
const PREFIX_BYTES = { u32be: 4, u32le: 4, grpc: 5, varint: 10 };
const LAYOUTS = { u32be: AFTER_U32BE, u32le: AFTER_U32LE, grpc: undefined, varint: AFTER_VARINT };
const NO_LINES = { line: 0 };

export function lengthPrefixed({ prefix = "u32be" }: LengthPrefixedOptions = {}): Framing {
  if (!Object.hasOwn(PREFIX_BYTES, prefix)) {
    throw new TypeError(`prefix must be one of ${Object.keys(PREFIX_BYTES).join(", ")}`);
  }
  return {
    createFramer: ({ maxMessageBytes }) => new PrefixFramer(prefix, maxMessageBytes),
    createWriter: () => ({ write: (message) => [writePrefix(prefix, message.length), message] }),
  };
}

class PrefixFramer implements Framer {
  readonly enforcesLimit = true;
  readonly #prefix: LengthPrefix;
  readonly #prefixBytes: number;
  readonly #layout: number | undefined;
  readonly #limit: number;
  /** What is still to come of a message that was too large. */
  #toDrop = 0;
  #finder?: Finder;

  constructor(prefix: LengthPrefix, limit: number) {
    this.#prefix = prefix;
    this.#prefixBytes = PREFIX_BYTES[prefix];
    this.#layout = LAYOUTS[prefix];
    this.#limit = limit;
  }

  useFinder(finder: Finder): void {
    this.#finder = finder;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | undefined {
    if (this.#toDrop > 0) {
      const dropped = Math.min(this.#toDrop, input.length);
      input.start += dropped;
      this.#toDrop -= dropped;
      if (this.#toDrop > 0 && boundary === "end") {
        return new Frame(input, input.start, input.start).fail(
          "truncated",
          "the input ended inside a message",
        );
      }
    }
    const { bytes, start } = input;
    const prefix = this.#prefix;
    if (input.length === 0) return;
    if (prefix === "grpc" && bytes[start] !== 0) {
      const frame = new Frame(input, start, start + 1);
      return bytes[start] === 1
        ? frame.fail("unsupported", "the gRPC message is compressed: ask for grpc-encoding: identity")
        : frame.fail("malformed", `expected a gRPC flag of 0 or 1, got ${showByte(bytes[start])}`);
    }

    let body = start + this.#prefixBytes;
    let length = 0;
    if (prefix === "varint") {
      for (body = start; body === start || (body <= input.end && bytes[body - 1] > 0x7f); body++) {
        if (body - start === PREFIX_BYTES.varint) {
          return new Frame(input, start, body).fail("malformed", "the length is no varint");
        }
        length += (bytes[body] & 0x7f) * 2 ** (7 * (body - start));
      }
    } else {
      length = input.view.getUint32(body - 4, prefix === "u32le");
    }
    if (body > input.end) return;
    if (length > this.#limit) {
      this.#toDrop = length;
      return Frame.take(input, start, body).rejectTooLarge(this.#limit);
    }
    if (body + length > input.end) return;
    const found = this.#layout && this.#finder?.find(input, this.#layout, NO_LINES);
    if (!found) return Frame.take(input, body, body + length | 0);
    this.#finder!.consume(true);
    return found;
  }
}

function writePrefix(prefix: LengthPrefix, length: number): Uint8Array {
  if (prefix === "varint") {
    const groups = [];
    for (; length > 0x7f; length >>>= 7) groups.push(length | 0x80);
    return Uint8Array.of(...groups, length);
  }
  const bytes = new Uint8Array(PREFIX_BYTES[prefix]);
  new DataView(bytes.buffer).setUint32(bytes.length - 4, length, prefix === "u32le");
  return bytes;
}
