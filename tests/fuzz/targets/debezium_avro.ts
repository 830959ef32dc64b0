import { AvroSerializationSchema } from "../../../adapters/avro/mod.ts";
import { DebeziumAvroDeserializationSchema } from "../../../adapters/cdc/mod.ts";
import { type TypeInformation, Types } from "../../../mod.ts";
import { avroEnvelope as schema, row } from "../../portable/cdc/events.ts";
import { message } from "../subjects.ts";
import { BINARY } from "../words.ts";

const { BIG_DEC, LIST, NULLABLE, POJO } = Types;
const registry = { getSchema: (id: number | string) => Promise.resolve(id === 1 ? { schema } : undefined) };
const writer = new AvroSerializationSchema(Types.GENERIC, { schema, schemaId: 1 });
const source = { db: "shop", table: "items" };
const seeds = [{ op: "c", after: row, source }, { op: "u", before: row, after: row, source, ts_ms: 1 }].map((
  event,
) => writer.serialize(event));
const Row = POJO({
  prices: LIST(NULLABLE(BIG_DEC)),
  ratio: Types.DOUBLE,
  made: Types.INSTANT,
  blob: Types.BYTES,
});

export default [Row, Types.GENERIC].map((type: TypeInformation) =>
  message({
    name: type.shape.kind,
    schema: () => new DebeziumAvroDeserializationSchema(type, { registry, emitTruncates: true }),
    seeds,
    words: BINARY,
  })
);
