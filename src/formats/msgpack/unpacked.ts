import { Decoder, type DecoderOptions, ExtData } from "@msgpack/msgpack";
import { DeserializationError } from "../../errors.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Frame } from "../../framing/frame.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { Header, NEVER_USED, NOT_MESSAGE_PACK } from "./header.ts";

/** Turns the bytes of an extension into a value, by the extension's number. */
export type Extensions = Readonly<Record<number, (data: Uint8Array) => unknown>>;

// The library makes each map an object, so some keys go in behind a mark. No valid UTF-8 starts with either.
/** Before text that an object would lose or reorder. */
const MARKED_TEXT = "\udc00";
/** Before the number of a key that is no text. */
const MARKED_INDEX = "\udc01";

/** Each may take one byte on the wire and a hundred in memory, so the size limit alone does not bound them. */
const MAX_OBJECTS = 4_000_000;

const KEEP_EXTENSIONS: DecoderOptions["extensionCodec"] = {
  tryToEncode: () => null,
  decode: (data, type) => new ExtData(type, data),
};

/**
 * One message as the library decodes it, with whatever the library would alter left for later: it would mend
 * bad UTF-8, round a timestamp to milliseconds and turn a number key into text. So text and bytes are both
 * still views of the stream's buffer, and an extension is an `ExtData`.
 */
export class Unpacked {
  readonly value: unknown;
  readonly extensions: Extensions;
  readonly #buffer: ByteBuffer;
  readonly #start: number;
  /** A bit for each byte of the message, set where those of a `bin` value begin. Every other view is a `str`. */
  #binaries?: Uint8Array;
  readonly #otherKeys: unknown[] = [];

  constructor(frame: Frame, extensions: Extensions) {
    const { buffer, start, end } = frame;
    this.extensions = extensions;
    this.#buffer = buffer;
    this.#start = start;
    this.#survey(frame);
    this.value = new Decoder({
      useBigInt64: true,
      rawStrings: true,
      extensionCodec: KEEP_EXTENSIONS,
      keyDecoder: {
        canBeCached: () => true,
        decode: (_, at, length) => propertyFor(buffer.text(start + at, start + at + length)),
      },
      mapKeyConverter: (key) =>
        typeof key === "string" ? key : MARKED_INDEX + (this.#otherKeys.push(key) - 1),
    }).decode(buffer.bytes.subarray(start, end));
  }

  isBinary(view: Uint8Array): boolean {
    const bit = view.byteOffset - this.#start;
    return this.#binaries !== undefined && (this.#binaries[bit >> 3] & 1 << (bit & 7)) !== 0;
  }

  /** Throws a `malformed` error if the view is not UTF-8. */
  text({ byteOffset, length }: Uint8Array): string {
    return this.#buffer.text(byteOffset, byteOffset + length);
  }

  /** A map's keys and values, in order. A key is a string, or else still to be converted like any value. */
  entries(map: object): [unknown, unknown][] {
    const entries: [unknown, unknown][] = Object.entries(map);
    for (const entry of entries) entry[0] = this.#keyOf(entry[0] as string);
    return entries;
  }

  /** A map's value under a name, if it has one. */
  field(map: object, name: string): unknown {
    const property = propertyFor(name);
    return Object.hasOwn(map, property) ? (map as Record<string, unknown>)[property] : undefined;
  }

  #keyOf(property: string): unknown {
    if (property[0] === MARKED_INDEX) return this.#otherKeys[Number(property.slice(1))];
    return property[0] === MARKED_TEXT ? property.slice(1) : property;
  }

  /** The library allocates what a header claims and nests without limit, so the headers are checked first. */
  #survey({ buffer, start, end }: Frame): void {
    const header = new Header();
    /** For each open container, how many values are owed once it closes. */
    const closesAt: number[] = [];
    let at = start;
    let owed = 1;
    let objects = 0;
    for (; owed > 0 && header.read(buffer, at, end); at += header.size + header.payload) {
      if (buffer.bytes[at] === NEVER_USED) throw new DeserializationError("malformed", NOT_MESSAGE_PACK);
      if (header.isBinary) {
        const bit = at + header.size - start;
        (this.#binaries ??= new Uint8Array((end - start >> 3) + 1))[bit >> 3] |= 1 << (bit & 7);
      }
      if (header.isContainer && closesAt.push(owed - 1) > MAX_DEPTH) throw tooDeep();
      if (!header.isPrimitive && ++objects > MAX_OBJECTS) {
        const reason = `the message holds more than the limit of ${MAX_OBJECTS} strings, arrays and maps`;
        throw new DeserializationError("too_large", reason);
      }
      owed += header.children - 1;
      while (closesAt.at(-1) === owed) closesAt.pop();
    }
    if (owed > 0 || at > end) {
      throw new DeserializationError("malformed", "the MessagePack value ends too soon", {
        incomplete: true,
      });
    }
    if (at < end) {
      const reason = "more bytes follow the MessagePack value; only the schema's own framing finds several";
      throw new DeserializationError("malformed", reason);
    }
  }
}

function propertyFor(key: string): string {
  return key === "__proto__" || mayBeIndex(key) ? MARKED_TEXT + key : key;
}

/** An object lists the keys that look like an array's indexes first, and in ascending order. */
export function mayBeIndex(key: string): boolean {
  return key[0] >= "0" && key[0] <= "9";
}

export function isMap(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
