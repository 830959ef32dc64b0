// An envelope's members may be any JSON, even an object that cannot be turned into text.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { decodeKafkaRest, KafkaRecordDeserializationSchema } from "../../../adapters/kafka/mod.ts";
import { type DeserializationSchema, SimpleStringSchema, Types } from "../../../mod.ts";
import {
  CanalJsonDeserializationSchema,
  DebeziumJsonDeserializationSchema,
  MaxwellJsonDeserializationSchema,
} from "../../../adapters/cdc/mod.ts";
import { bytes, drain, read } from "../../support/streams.ts";

const ODD: unknown[] = [
  { toString: 1 },
  { length: 99 },
  { constructor: { name: { length: 99 } } },
  ["ALTER"],
  true,
];
const Item = Types.POJO({ price: Types.DECIMAL(6, 2) });
const debezium = new DebeziumJsonDeserializationSchema(Item);

async function outcome(schema: DeserializationSchema<unknown>, message: object) {
  const { error } = await read([JSON.stringify(message)], schema);
  return [error?.code, error?.path, error?.cause];
}

Deno.test("an event's type that is no text is invalid", async () => {
  for (const odd of ODD) {
    for (const Schema of [CanalJsonDeserializationSchema, MaxwellJsonDeserializationSchema]) {
      assertEquals(await outcome(new Schema(Item), { type: odd }), ["invalid", "$.type", undefined]);
    }
    assertEquals(await outcome(debezium, { op: odd }), ["invalid", "$.op", undefined]);
    assertEquals(await outcome(debezium, { status: odd, event_count: 1 }), [
      "invalid",
      "$.status",
      undefined,
    ]);
  }
});

Deno.test("a decimal's scale that is no number is invalid, and never taken for 0 or 1", async () => {
  for (const scale of [...ODD, "", []]) {
    const after = { price: { scale, value: "AQ==" } };
    assertEquals(await outcome(debezium, { op: "c", after }), ["invalid", "$.after.price", undefined]);
  }
});

Deno.test("a source that is no object is invalid", async () => {
  for (const source of ["shop", 1, []]) {
    assertEquals(await outcome(debezium, { op: "t", source }), ["invalid", "$.source", undefined]);
  }
});

Deno.test("a truncate is never set aside for the sake of its table's name", async () => {
  for (const table of ODD) {
    assertEquals(await outcome(debezium, { op: "t", source: { table } }), [
      "unsupported",
      undefined,
      undefined,
    ]);
  }
});

Deno.test("a REST Proxy's error is remote, whatever its message is", async () => {
  const schema = KafkaRecordDeserializationSchema.valueOnly(new SimpleStringSchema());
  for (const message of [...ODD, undefined]) {
    const answer = JSON.stringify({ error_code: 1, message });
    const { error } = await drain(decodeKafkaRest(bytes(answer), schema));
    assertEquals(error?.code, "remote");
    assertStringIncludes(error!.reason, answer);
  }
});
