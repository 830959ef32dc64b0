// Small inputs that reproduce faults which people reported in other tools. The expected results are
// model-labelled. The cases that need a registry are in tests/avro.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { AvroDeserializationSchema, AvroFileDeserializationSchema } from "../../../adapters/avro/mod.ts";
import { Framing, Types } from "../../../mod.ts";
import { hex, read, readAnyCut } from "../../support/streams.ts";
import { record } from "./building.ts";

const framing = Framing.messages();
const snappyFile = hex(
  "4f626a0104166176726f2e736368656d6182017b2274797065223a227265636f7264222c226e616d65223a2252222c2266" +
    "69656c6473223a5b7b226e616d65223a226e222c2274797065223a22696e74227d5d7d146176726f2e636f6465630c736e" +
    "6170707900a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a50410020402047482b464a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5",
);

Deno.test("avro-long-64: a long is a bigint without custom types", async () => {
  for (const type of [Types.LONG, Types.GENERIC]) {
    const schema = new AvroDeserializationSchema(type, { schema: "long" });
    assertEquals((await read([hex("8e80a0bbd29df1fa31")], schema, { framing })).records, [
      1800000000000000007n,
    ]);
  }
});

Deno.test("avro-snappy: snappy is built in, with the checksum after each block", async () => {
  const { records, error } = await readAnyCut(
    snappyFile,
    new AvroFileDeserializationSchema(Types.POJO({ n: Types.INT })),
  );
  assertEquals([records, error], [[{ n: 1 }, { n: 2 }], undefined]);
});

Deno.test("avro-container-as-datum: the error says that it is a container", async () => {
  const schema = new AvroDeserializationSchema(Types.POJO({ s: Types.STRING }), {
    schema: record("R", { s: "string" }),
  });
  const { records, error } = await read([snappyFile], schema, { framing });
  assertEquals([records, error?.code], [[], "malformed"]);
  assertStringIncludes(error!.message, "container");
});
