import { assert, assertEquals, assertThrows } from "@std/assert";
import { DeserializationError, Framing, typeFromJson, Types, typeToJson } from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import {
  BINARY_CASES,
  Employee,
  type Notation,
  Person,
  typeFrom,
  valueFrom,
} from "../../fixtures/flink/goldens.ts";
import { concat, hex, readAnyCut } from "../../support/streams.ts";

/** Java's times reach further than those of Date and Temporal. */
const OUT_OF_RANGE = ["instant/min", "instant/max", "date/beyond-js-range", "localDate/min", "localDate/max"];

const holdsKryo = (golden: Notation) => golden.kryo && golden.value !== null;
const readable = BINARY_CASES.filter((golden) => !holdsKryo(golden) && !OUT_OF_RANGE.includes(golden.name));

const typeOfCase = ({ type, value }: Notation) => Types.NULLABLE(typeFrom(type, undefined, value?.$subclass));

function schemaOf(golden: Notation, type = typeOfCase(golden)) {
  return new TypeInformationSerializationSchema(type, { registeredSubclasses: golden.registered });
}

Deno.test("Flink's bytes are read to their values", () => {
  assertEquals([BINARY_CASES.length, readable.length], [175, 167]);
  for (const golden of readable) {
    const records: unknown[] = [];
    schemaOf(golden).collect(hex(golden.hex), { collect: (record) => records.push(record) });
    assertEquals(records, [valueFrom(golden.type, golden.value)], golden.name);
  }
});

Deno.test("values are written to Flink's bytes", () => {
  for (const golden of readable) {
    const written = schemaOf(golden).serialize(valueFrom(golden.type, golden.value)).toHex();
    const shortForm = () => BINARY_CASES.find(({ name }) => `${name}-long-form` === golden.name).hex;
    assertEquals(written, golden.decodeOnly ? shortForm() : golden.hex, golden.name);
  }
});

Deno.test("NULLABLE changes none of Flink's bytes", () => {
  const withoutNulls = readable.filter(({ value, decodeOnly }) =>
    !decodeOnly && !/null/.test(JSON.stringify(value))
  );
  assert(withoutNulls.length > 100);
  for (const golden of withoutNulls) {
    const schema = schemaOf(golden, typeFrom(golden.type, (type) => type, golden.value.$subclass));
    assertEquals(schema.serialize(schema.deserialize(hex(golden.hex))).toHex(), golden.hex, golden.name);
  }
});

Deno.test("a type that went through JSON has the same bytes", () => {
  for (const golden of readable.filter(({ type, decodeOnly }) => !type.caseClass && !decodeOnly)) {
    const json = JSON.parse(JSON.stringify(typeToJson(typeOfCase(golden), { Person, Employee })));
    const schema = schemaOf(golden, typeFromJson(json, { Person, Employee }));
    assertEquals(schema.serialize(schema.deserialize(hex(golden.hex))).toHex(), golden.hex, golden.name);
  }
});

Deno.test("times beyond Temporal's range are invalid", () => {
  for (const name of OUT_OF_RANGE) {
    const golden = BINARY_CASES.find((each) => each.name === name);
    const read = () => schemaOf(golden).deserialize(hex(golden.hex));
    assertEquals(assertThrows(read, DeserializationError, "the range of Date and Temporal").code, "invalid");
  }
});

Deno.test("Kryo's bytes are unsupported, and the error says how to avoid them", () => {
  const paths = BINARY_CASES.filter(holdsKryo).map((golden) => {
    const read = () => schemaOf(golden).deserialize(hex(golden.hex));
    const error = assertThrows(read, DeserializationError, "pipeline.generic-types: false");
    assertEquals(error.code, "unsupported");
    return error.path;
  });
  assertEquals(paths, ["$", "$", "$.day"]);
});

Deno.test("each of Flink's messages is malformed when cut anywhere, or when a byte is added", () => {
  for (const golden of readable) {
    const [schema, message] = [schemaOf(golden), hex(golden.hex)];
    const cuts = Array.from({ length: Math.min(message.length, 200) }, (_, n) => message.subarray(0, n));
    for (const bad of [...cuts, message.subarray(0, -1), concat(message, "\0")]) {
      const error = assertThrows(() => schema.deserialize(bad), DeserializationError);
      assertEquals(error.code, "malformed", `${golden.name}, ${bad.length} bytes`);
    }
  }
});

Deno.test("in a stream, a cut message does not read into the next, and spoils no later one", async () => {
  const framing = Framing.lengthPrefixed({ prefix: "varint" });
  const nested = readable.filter(({ name }) => /^(pojo|row)\/(nested|arrays|collections)$/.test(name));
  assert(nested.length > 0);
  for (const golden of nested) {
    const message = hex(golden.hex);
    const cuts = Array.from(message, (_, length) => message.subarray(0, length));
    const input = concat(
      ...cuts.flatMap((cut) => [cut, message]).flatMap((m) => [Uint8Array.of(m.length), m]),
    );
    const { records, rejected, error } = await readAnyCut(input, schemaOf(golden), {
      framing,
      setAside: true,
    });
    assertEquals(records, cuts.map(() => valueFrom(golden.type, golden.value)));
    assertEquals([rejected.map(({ index }) => index), error], [cuts.map((_, i) => i * 2), undefined]);
  }
});
