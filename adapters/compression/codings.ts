import { clip, DeserializationError } from "../../src/errors.ts";
import { Pacer } from "../../src/stream/pacer.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { ZSTD_MAGIC } from "../../src/framing/text_start.ts";
import { brotli } from "./brotli.ts";
import { deflate, gzip, GZIP_MAGIC, hasZlibHeader } from "./deflate.ts";
import { CompressedInput } from "./input.ts";
import type { Window } from "./window.ts";
import { atSkippableFrame, zstd } from "./zstd.ts";

/** Undoes one layer of compression. */
export type Coding = (input: CompressedInput, window: Window) => AsyncGenerator<Uint8Array>;

const CODINGS = { gzip, deflate, brotli, zstd } satisfies Record<string, Coding>;
const ALIASES: Readonly<Record<string, string>> = {
  "br": "brotli",
  "x-gzip": "gzip",
  "deflate-raw": "deflate",
};
export const ACCEPTED_ENCODINGS = "gzip, deflate, br, zstd";
/** Each layer has a window of its own. */
const MAX_LAYERS = 3;

/** The codings that a Content-Encoding names, in the order to undo them. Throws an `unsupported` error. */
export function codingsOf(contentEncoding: string): Coding[] {
  const names = contentEncoding.toLowerCase().split(",").map((name) => name.trim())
    .filter((name) => name !== "" && name !== "identity");
  if (names.length > MAX_LAYERS) {
    throw new DeserializationError("unsupported", `the input has more than ${MAX_LAYERS} encodings`);
  }
  return names.reverse().map((name) => {
    const format = Object.hasOwn(ALIASES, name) ? ALIASES[name] : name;
    if (Object.hasOwn(CODINGS, format)) {
      return (input, window) => undo(format as keyof typeof CODINGS, input, window);
    }
    const reason = `the encoding ${JSON.stringify(clip(name))} is none of ${ACCEPTED_ENCODINGS}`;
    throw new DeserializationError("unsupported", reason);
  });
}

/** The same, but no bytes at all are an empty stream. That suits HTTP, which reports a cut by itself. */
export function allowingEmpty(coding: Coding): Coding {
  return async function* (input, window) {
    if (!await input.atEnd()) yield* coding(input, window);
  };
}

/** Undoes gzip or zstd where the first bytes show it, and passes anything else through. */
export function byMagic({ orZlib = false } = {}): Coding {
  return async function* (input, window) {
    if (await input.startsWith(GZIP_MAGIC)) return yield* undo("gzip", input, window);
    if (await input.startsWith(ZSTD_MAGIC) || await atSkippableFrame(input)) {
      return yield* undo("zstd", input, window);
    }
    if (orZlib && hasZlibHeader(await input.peek(2))) return yield* undo("deflate", input, window);
    for (let bytes; (bytes = await input.peek()).length; input.advance(bytes.length)) {
      yield new Uint8Array(bytes);
    }
  };
}

function undo(
  format: keyof typeof CODINGS,
  input: CompressedInput,
  window: Window,
): AsyncGenerator<Uint8Array> {
  input.format = format;
  return CODINGS[format](input, window);
}

/** The source with one layer undone. */
export function decompressSource(source: ByteSource, coding: Coding, window: Window): ByteSource {
  const pacer = new Pacer();
  const pieces = coding(new CompressedInput(source, pacer), window);
  return {
    contentType: source.contentType,
    async read() {
      if (pacer.due) await pacer.turn();
      const { value } = await pieces.next();
      if (value) pacer.add(value.length);
      else pacer.stop();
      return value;
    },
    cancel(reason) {
      source.cancel(reason);
      pacer.stop();
      void pieces.return(undefined);
    },
  };
}
