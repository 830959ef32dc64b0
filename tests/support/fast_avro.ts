// Turns Avro's fast decoders off, and sees whether they ran.
import { DatumDecoder } from "../../src/formats/avro/decoder.ts";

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
