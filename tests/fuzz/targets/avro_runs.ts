// Streams of datums behind their lengths, read by generated code or by the stock, and by the plain decoder.
import { AvroDeserializationSchema } from "../../../adapters/avro/mod.ts";
import { Framing, Types } from "../../../mod.ts";
import { watchAvroRuns, withoutFastAvro } from "../../support/fast_avro.ts";
import { concat } from "../../support/streams.ts";
import { AVRO_SAMPLES } from "../avro_samples.ts";
import { fastStream } from "../fast_stream.ts";
import { withoutGeneration } from "../generation.ts";
import { BINARY } from "../words.ts";

const runs = watchAvroRuns();
const path = { count: () => runs.datums, turnOff: withoutFastAvro };

export default AVRO_SAMPLES.flatMap(({ name, schema, later, type, datums }) =>
  ([["u32be", type], ["u32le", Types.GENERIC], ["varint", Types.GENERIC, later]] as const).flatMap(
    ([prefix, type, readerSchema]) =>
      [false, true].map((fromStock) => {
        using _ = fromStock ? withoutGeneration() : undefined;
        const framing = Framing.lengthPrefixed({ prefix });
        return fastStream({
          name: `${name}, ${prefix}, ${fromStock ? "from stock" : "generated"}`,
          schema: new AvroDeserializationSchema<unknown>(type, { schema, readerSchema }),
          framing,
          seeds: [concat(...[...datums, ...datums, ...datums].flatMap(framing.createWriter!().write))],
          words: BINARY,
        }, path);
      }),
  )
);
