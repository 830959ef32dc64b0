import { LF, RS } from "../bytes/ascii.ts";
import type { FrameWriter, Framing } from "./framer.ts";
import { JsonFramer } from "./json_framer.ts";
import { encodeUtf8 } from "../bytes/utf8.ts";

/** Options for `Framing.json`. */
export interface JsonFramingOptions {
  /** The keys that lead to the records in each top-level object. */
  readonly path?: readonly string[];
  /** Whether an array gives its elements. The default is true, unless the schema's records are arrays. */
  readonly unwrap?: boolean;
}

export function json({ path = [], unwrap }: JsonFramingOptions = {}): Framing {
  if (!Array.isArray(path)) throw new TypeError('path must be an array of keys, such as ["rows"]');
  return {
    createFramer: (options) =>
      new JsonFramer(options.maxMessageBytes, path, unwrap ?? !options.recordsAreArrays),
    createWriter: (options) => jsonWriter(path, unwrap ?? !options?.recordsAreArrays),
  };
}

export function jsonSeq(): Framing {
  return {
    createFramer: (options) => new JsonFramer(options.maxMessageBytes, [], false, RS),
    createWriter: () => ({ write: (message) => [Uint8Array.of(RS), message, Uint8Array.of(LF)] }),
  };
}

function jsonWriter(path: readonly string[], asArray: boolean): FrameWriter {
  const open = path.map((key) => `{${JSON.stringify(key)}:`).join("");
  const close = "}".repeat(path.length);
  if (!asArray) return { write: (message) => [encodeUtf8(open), message, encodeUtf8(`${close}\n`)] };
  let count = 0;
  return {
    write: (message) => [encodeUtf8(count++ ? ",\n" : `${open}[\n`), message],
    end: () => [encodeUtf8(`${count ? "\n" : `${open}[`}]${close}\n`)],
  };
}
