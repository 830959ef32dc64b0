// What programs other than JSON.stringify write.
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import {
  DeserializationError,
  Framing,
  JsonDeserializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { bytes, hex, readAnyCut } from "../../support/streams.ts";

const parse = (type: TypeInformation, json: string) =>
  new JsonDeserializationSchema(type).deserialize(bytes(json));

Deno.test("Jackson's arrays are read as local dates and times", () => {
  assertEquals(String(parse(Types.LOCAL_DATE, "[2024,2,29]")), "2024-02-29");
  assertEquals(String(parse(Types.LOCAL_TIME, "[7,5]")), "07:05:00");
  assertEquals(String(parse(Types.LOCAL_TIME, "[7,5,0,1000]")), "07:05:00.000001");
  assertEquals(
    String(parse(Types.LOCAL_DATE_TIME, "[2024,2,29,23,59,1,500000000]")),
    "2024-02-29T23:59:01.5",
  );
  for (const json of ["[]", "[2023,2,29]", "[2024,2]", "[2024,-2,1]", "[29,2,2024]", "[2024,2,29,1,0]"]) {
    assertEquals(
      assertThrows(() => parse(Types.LOCAL_DATE, json), DeserializationError).code,
      "invalid",
      json,
    );
  }
  for (const json of ["[7]", "[24,0]", "[7,5,0,1000000000]", "[7,5,0,-1]", "[7,5,0,0,0]"]) {
    assertEquals(
      assertThrows(() => parse(Types.LOCAL_TIME, json), DeserializationError).code,
      "invalid",
      json,
    );
  }
});

Deno.test("an untyped integer with a point is not rounded", () => {
  assertEquals(parse(Types.GENERIC, "[9007199254740993.0,9007199254740992.0,1.0]"), [
    9007199254740993n,
    2 ** 53,
    1,
  ]);
});

Deno.test("bare NaN and Infinity are floats, and are passed over in fields that the type ignores", async () => {
  const schema = new JsonDeserializationSchema(Types.POJO({ x: Types.DOUBLE }));
  const lines = bytes('{"x":NaN,"y":1}\n{"x":2,"y":-Infinity}\n{"y":[NaN,Infinity],"x":-Infinity}\n');
  for (const framing of [Framing.lines(), Framing.json()]) {
    const { records } = await readAnyCut(lines, schema, { framing });
    assertEquals(records, [{ x: NaN }, { x: 2 }, { x: -Infinity }]);
  }
  const document = bytes('{"mean":NaN,"range":[-Infinity,Infinity],"rows":[NaN,Infinity,1]}');
  const floats = new JsonDeserializationSchema(Types.FLOAT);
  const { records } = await readAnyCut(document, floats, { framing: Framing.json({ path: ["rows"] }) });
  assertEquals(records, [NaN, Infinity, 1]);
  assertEquals(parse(Types.GENERIC, '{"a":[NaN,-Infinity]}'), { a: [NaN, -Infinity] });
});

Deno.test("bare NaN and Infinity fit no type but a float", () => {
  for (const type of [Types.INT, Types.LONG, Types.BIG_DEC, Types.STRING, Types.EPOCH("s")]) {
    for (const json of ["NaN", "Infinity", "-Infinity"]) {
      assertEquals(assertThrows(() => parse(type, json), DeserializationError, json).code, "invalid");
    }
  }
});

Deno.test("what other languages allow is named in the error", () => {
  const cases = {
    "[1,]": "trailing comma",
    "1 // one": "comments",
  };
  for (const [json, advice] of Object.entries(cases)) {
    assertThrows(() => parse(Types.GENERIC, json), Error, advice);
  }
});

Deno.test("UTF-16 is refused by name, and not set aside line by line", async () => {
  const schema = new JsonDeserializationSchema(Types.INT);
  const { error, rejected } = await readAnyCut(hex("fffe 3100 0a00 3200"), schema, { setAside: true });
  assertStringIncludes(error!.message, "UTF-16");
  assertEquals(rejected, []);
});

Deno.test("zstd that nobody announced is refused by name, and not set aside", async () => {
  const schema = new JsonDeserializationSchema(Types.INT);
  const { error } = await readAnyCut(hex("28b52ffd 2002 110000 310a"), schema, { setAside: true });
  assertStringIncludes(error!.message, "zstd");
});
