// Turns Avro's fast decoders off, and sees whether they ran.
import { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { DatumDecoder } from "../../src/formats/avro/decoder.ts";
import { Frame } from "../../src/framing/frame.ts";
import { onScale, Scale, weighed } from "../../src/weight.ts";

/** What one of the two decoders makes of a datum, and what it charges. A fast one that gives up has no `value`. */
export function weighDatum(
  decoder: DatumDecoder,
  method: "decodeFast" | "decodePlain",
  datum: Uint8Array,
  { end = datum.length, limit }: { end?: number; limit?: number } = {},
): { value: unknown; weight: number } {
  const buffer = new ByteBuffer();
  buffer.append(datum);
  return onScale(
    new Scale(limit),
    () => ({ value: decoder[method](new Frame(buffer, 0, end)), weight: weighed() }),
  );
}

function replacing(methods: Pick<DatumDecoder, "attempt" | "decodeFast">): Disposable {
  const { attempt, decodeFast } = DatumDecoder.prototype;
  Object.assign(DatumDecoder.prototype, methods);
  return { [Symbol.dispose]: () => void Object.assign(DatumDecoder.prototype, { attempt, decodeFast }) };
}

/** The plain decoder does all until it is disposed of. */
export function withoutFastAvro(): Disposable {
  return replacing({ attempt: () => undefined, decodeFast: () => undefined });
}

/** Counts the datums that a fast decoder read in runs, which no framer saw. */
export function watchAvroRuns() {
  const { attempt, decodeFast } = DatumDecoder.prototype;
  const counts = { datums: 0 };
  return Object.assign(
    counts,
    replacing({
      decodeFast,
      attempt(input) {
        const value = attempt.call(this, input);
        if (value !== undefined) counts.datums++;
        return value;
      },
    }),
  );
}
