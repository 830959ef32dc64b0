// The two kinds of input in whose middle the next message can be found.
import type { AvroFileDeserializationSchema } from "../../../src/formats/avro/container/schema.ts";
import { LF } from "../../../src/bytes/ascii.ts";
import type { Framer, Framing } from "../../../src/framing/framer.ts";
import { BOM } from "../../../src/framing/text_start.ts";
import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";

/** Not `instanceof`, which would put the Avro decoder into every bundle. */
export function isAvro<T>(schema: DeserializationSchema<T>): schema is AvroFileDeserializationSchema<T> {
  return "framingOfRange" in schema;
}

/** Throws a TypeError for a schema whose messages are not lines. */
export function lineFramingOf<T>({ framing }: DeserializationSchema<T>): Framing {
  if (framing?.lineDelimited) return framing;
  throw new TypeError(
    "Only Avro containers, and schemas whose framing is Framing.lines(), can be split. " +
      "In other formats, CSV among them, a line break may lie inside a record",
  );
}

/**
 * The lines that begin in `[start, end)`. The input's offsets must be the object's, and it must start a byte
 * early, since that byte says whether a line begins at `start`.
 */
export function linesOfRange(lines: Framing, start: number, end: number): Framing {
  return { createFramer: (options) => rangeFramer(lines.createFramer(options), start, end) };
}

function rangeFramer(lines: Framer, start: number, end: number): Framer {
  let inEarlierLine = start > 0;
  let firstLine = 0;
  return {
    enforcesLimit: true,
    next(input, boundary) {
      const offset = () => input.base + input.start;
      if (inEarlierLine) {
        // The line feed stays, as a blank first line: only the object's own may have a byte-order mark.
        const feed = input.indexOf(LF);
        input.start = feed < 0 ? input.end : feed;
        inEarlierLine = feed < 0;
        firstLine = offset() + 1;
        if (firstLine >= end) return "end";
        if (inEarlierLine) return;
      }
      // The first line begins with its mark, however small the first split is.
      if (offset() === 0 && start === 0 && input.startsWith(BOM)) end = Math.max(end, BOM.length + 1);

      let frame = lines.next(input, boundary);
      if (frame && frame !== "end" && frame.offset < firstLine) frame = lines.next(input, boundary);
      if (frame === "end" || (frame?.offset ?? offset()) >= end) return "end";
      // How many lines the earlier splits have is not known.
      if (frame && start > 0) frame.line = 0;
      return frame;
    },
  };
}
