// A datum that generated code or the stock accepts must have the plain decoder's value, and its weight to the byte.
import { Types } from "../../../mod.ts";
import { DatumDecoder } from "../../../src/formats/avro/decoder.ts";
import { parseSchema } from "../../../src/formats/avro/parse.ts";
import { weighDatum } from "../../support/fast_avro.ts";
import { AVRO_SAMPLES } from "../avro_samples.ts";
import { withoutGeneration } from "../generation.ts";
import { assertSame, refusal } from "../oracles.ts";
import type { Subject } from "../subject.ts";
import { BINARY } from "../words.ts";

function subject(name: string, decoder: DatumDecoder, seeds: Uint8Array[]): Subject {
  for (const seed of seeds) {
    if (weighDatum(decoder, "decodeFast", seed).value === undefined) {
      throw new Error(`${name}: the fast path did not run`);
    }
  }
  return {
    name,
    seeds,
    words: BINARY,
    check(input, random) {
      const options = { limit: random.oneIn(4) ? random.size(4000) : undefined };
      const fast = weighDatum(decoder, "decodeFast", input, options);
      let plain;
      try {
        plain = weighDatum(decoder, "decodePlain", input, options);
      } catch (error) {
        assertSame("only the fast decoder accepts it", fast.value, undefined);
        return { records: [], errors: [refusal(error)] };
      }
      if (fast.value !== undefined) assertSame("the fast and plain decoders disagree", fast, plain);
      return { records: [plain.value], errors: [] };
    },
  };
}

export default AVRO_SAMPLES.flatMap(({ name, schema, later, type, datums }) =>
  ([["typed", type], ["as written", Types.GENERIC], ["resolved", Types.GENERIC, later]] as const).flatMap(
    ([how, type, reader]) =>
      ["generated", "from stock"].map((source) => {
        using _ = source === "from stock" ? withoutGeneration() : undefined;
        const decoder = new DatumDecoder(parseSchema(schema), reader && parseSchema(reader), type);
        return subject(`${name}, ${how}, ${source}`, decoder, datums);
      }),
  )
);
