import { assert, assertEquals, assertStrictEquals, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  decode,
  DeserializationError,
  type ErrorCode,
  Framing,
  Row,
  SerializationStream,
  Tuple1,
  Tuple2,
  TypeInformation,
  Types,
} from "../../../mod.ts";
import {
  type FlinkSchemaOptions,
  FlinkTypes,
  TypeInformationSerializationSchema,
} from "../../../src/formats/flink/mod.ts";
import { bytes, drain, hex, read } from "../../support/streams.ts";

const { INT, STRING, NULLABLE, OPTIONAL, POJO, LIST, TUPLE, GENERIC } = Types;

function schemaOf(type: TypeInformation, options?: FlinkSchemaOptions<unknown>) {
  return new TypeInformationSerializationSchema(type, options);
}

function assertBytes(
  type: TypeInformation,
  value: unknown,
  digits: string,
  options?: FlinkSchemaOptions<unknown>,
) {
  const schema = schemaOf(type, options);
  assertEquals(schema.serialize(value).toHex(), hex(digits).toHex());
  assertEquals(schema.deserialize(hex(digits)), value);
}

function assertUnread(type: TypeInformation, digits: string, code: ErrorCode, reason: string) {
  const error = assertThrows(() => schemaOf(type).deserialize(hex(digits)), DeserializationError, reason);
  assertEquals(error.code, code, error.message);
  return error;
}

function assertUnwritten(type: TypeInformation, value: unknown, reason: string) {
  assertThrows(() => schemaOf(type).serialize(value), TypeError, reason);
}

class Animal {
  name = "";
}
class Cat extends Animal {
  lives = 9;
}
class Dog extends Animal {}
class Lion extends Cat {}

const CatType = POJO(Cat, { name: STRING, lives: Types.BYTE });
const DogType = POJO(Dog, { name: STRING });
const AnimalType = POJO(Animal, { name: STRING }, { subclasses: { "z.Cat": CatType, "z.Dog": DogType } });
const CAT = "02 0009 0001";

const Unsorted = POJO({ b: Types.BYTE, c: OPTIONAL(INT), a: Types.BYTE });
// On Workers, only a schema that is made at startup generates code.
const unsortedAtStartup = schemaOf(Unsorted);

Deno.test("a POJO's fields are sorted in the bytes, and keep their declared order in the value", () => {
  for (const schema of [unsortedAtStartup, schemaOf(Unsorted)]) {
    assertEquals(Object.entries(schema.deserialize(hex("02 0001 0002 01"))!), [["b", 2], ["a", 1]]);
  }
});

Deno.test("the types that Flink lacks have the bytes of their nearest kin", () => {
  assertBytes(Types.SAFE_LONG, -(2 ** 53 - 1), "ffe0000000000001");
  assertBytes(Types.DECIMAL(5, 2), "1.50", "00000006 0096 00000002");
  assertBytes(Types.EPOCH("ms"), new Temporal.Instant(-1_000_000n), "ffffffffffffffff");
  assertBytes(Types.PRIMITIVE_ARRAY(Types.BYTE), Int8Array.of(-1), "00000001 ff");
  assertEquals(schemaOf(Types.DECIMAL(5, 2)).deserialize(hex("00000002 00000000")), "1.00");
  assertUnread(Types.SAFE_LONG, "0020000000000000", "invalid", "got 9007199254740992; use Types.LONG");
  assertUnread(Types.DECIMAL(5, 2), "00000002 00000003", "invalid", "0.001");
  assertUnwritten(Types.EPOCH("s"), new Temporal.Instant(1n), "cannot hold it exactly");
  assertUnwritten(Types.EPOCH("ns"), new Temporal.Instant(2n ** 63n), "cannot hold it exactly");
});

Deno.test("a date of another calendar is written as the same day", () => {
  const day = new Temporal.PlainDate(2024, 2, 29).withCalendar("buddhist");
  assertEquals(schemaOf(Types.LOCAL_DATE).serialize(day), hex("000007e8 02 1d"));
});

Deno.test("null is read only where the type allows it, and stands for an absent field", () => {
  const error = assertUnread(
    POJO({ tags: LIST(STRING) }),
    "02 00 00000002 0261 00",
    "invalid",
    "Types.NULLABLE",
  );
  assertEquals(error.path, "$.tags[1]");
  assertUnread(FlinkTypes.NULLABLE_LIST(INT), "01", "invalid", "got null");
  assertBytes(POJO({ a: OPTIONAL(INT) }), {}, "02 01");
  const withDefault = schemaOf(POJO({ a: OPTIONAL(LIST(INT), []) }));
  assertEquals(withDefault.deserialize(hex("02 01")), { a: [] });
  assert(Object(withDefault.deserialize(hex("02 01"))).a !== Object(withDefault.deserialize(hex("02 01"))).a);
  assertEquals(withDefault.serialize({}), hex("02 00 00000000"));
  assertBytes(POJO({ a: FlinkTypes.OPTION(INT) }), { a: null }, "02 00 00");
});

Deno.test("a record that does not fit is refused by its field, and leaves nothing for the next", () => {
  assertUnwritten(TUPLE(STRING, NULLABLE(INT)), new Tuple2("a", null), "$[1], got null; Flink has no bytes");
  assertUnwritten(POJO({ a: STRING }), { a: null }, "expected STRING at $.a, got null");
  assertUnwritten(POJO({ a: STRING }), {}, "$.a, got nothing");
  assertUnwritten(Types.MAP(STRING, LIST(INT)), new Map([["k", [1, 1.5]]]), "$.k[1], got 1.5");
  assertUnwritten(Types.ROW(INT), new Row([1], undefined, "UPSERT" as never), "UPSERT");
  assertUnwritten(Types.BYTE, 128, "BYTE");
  assertUnwritten(Types.LONG, 2n ** 63n, "LONG");
  assertUnwritten(Types.FLOAT, 1e39, "FLOAT");
  assertUnwritten(Types.BIG_INT, 10n ** 5000n, "4096 digits");
  assertBytes(INT, 1, "00000001");
});

Deno.test("a message is the caller's to keep, and a record keeps none of the message", () => {
  const schema = schemaOf(Types.BYTES);
  const first = schema.serialize(Uint8Array.of(1));
  const record = schema.deserialize(first);
  schema.deserialize(schema.serialize(Uint8Array.of(2)));
  assertEquals([first, record], [hex("00000001 01"), Uint8Array.of(1)]);
  const long = "é".repeat(300_000);
  assertEquals(schemaOf(STRING).deserialize(schemaOf(STRING).serialize(long)), long);
});

Deno.test("subclasses go by name, or by their index among those registered for their base", () => {
  assertBytes(AnimalType, new Animal(), "02 0001");
  assertBytes(AnimalType, new Cat(), `04 0005 ${bytes("z.Cat").toHex()} ${CAT}`);
  assertBytes(AnimalType, new Cat(), `08 01 ${CAT}`, { registeredSubclasses: ["z.Dog", "z.Cat"] });
  const cats = POJO(Cat, { name: STRING }, { subclasses: { "z.Lion": POJO(Lion, { name: STRING }) } });
  assertBytes(TUPLE(cats, AnimalType), new Tuple2(new Lion(), new Cat()), `08 00 020001 08 02 ${CAT}`, {
    registeredSubclasses: ["z.Dog", "z.Lion", "z.Cat"],
  });
});

Deno.test("an undeclared subclass is an error that names it", () => {
  assertUnread(AnimalType, `04 0005 ${bytes("z.Cow").toHex()} 02 0001`, "invalid", "the subclass z.Cow");
  assertUnread(AnimalType, `08 00 ${CAT}`, "invalid", "registeredSubclasses");
  assertUnwritten(LIST(AnimalType), [new Lion()], "$[0], got the subclass Lion");
  assertThrows(() => schemaOf(AnimalType, { registeredSubclasses: ["z.Cow"] }), TypeError, "z.Cow");
});

Deno.test("a UNION is a POJO's subclasses, with the class name as the tag", () => {
  const pets = Types.UNION("class", { "z.Cat": POJO({ name: STRING, lives: Types.BYTE }) });
  const cat = { class: "z.Cat", name: "", lives: 9 };
  assertEquals(schemaOf(pets).deserialize(schemaOf(AnimalType).serialize(new Cat())), cat);
  assertBytes(pets, cat, `08 00 ${CAT}`, { registeredSubclasses: ["z.Cat"] });
  assertUnread(pets, "02 0001", "invalid", "the base class");
  assertUnwritten(pets, { class: "toString" }, "$.class");
});

Deno.test("GENERIC opens a stored message of version 1, and holds registered classes and cycles", () => {
  assertBytes(
    TUPLE(GENERIC, INT),
    new Tuple2(new Set([1]), 7),
    `ffff7f 11 ${bytes('v1:[["Set",1],1]').toHex()} 00000007`,
  );
  const type = POJO({ any: GENERIC });
  const any: Record<string, unknown> = { cat: new Cat() };
  any.self = any;
  const message = schemaOf(type, { classes: { Cat } }).serialize({ any });
  const copy = Object(schemaOf(type, { classes: { Cat } }).deserialize(message)).any;
  assertEquals(copy.cat, new Cat());
  assertStrictEquals(copy.self, copy);
  assertEquals(assertUnread(type, message.toHex(), "invalid", '"Cat" is not registered').path, "$.any");
  assertUnwritten(type, { any }, "$.any, got Object; the class Cat is not registered");
});

Deno.test("a Standard Schema is GENERIC, and checks what is read and written", () => {
  const schema = new TypeInformationSerializationSchema(z.object({ n: z.int().positive() }));
  assertEquals(schema.deserialize(schema.serialize({ n: 1 })), { n: 1 });
  const unchecked = new TypeInformationSerializationSchema(Types.GENERIC).serialize({ n: 0 });
  assertEquals(assertThrows(() => schema.deserialize(unchecked), DeserializationError).path, "$.n");
  assertThrows(() => schema.serialize({ n: 0 }), TypeError, "$.n");
});

Deno.test("genericTypes: false refuses GENERIC at once, naming the field", () => {
  const strict = { genericTypes: false };
  const nested = POJO({ items: LIST(Types.LAZY(() => POJO({ id: INT, extra: NULLABLE(GENERIC) }))) });
  assertThrows(() => schemaOf(nested, strict), TypeError, "$.items[].extra is GENERIC");
  const subclasses = { Cat: POJO(Cat, { lives: GENERIC as TypeInformation<number> }) };
  assertThrows(() => schemaOf(POJO(Animal, { name: STRING }, { subclasses }), strict), TypeError, "$.lives");
  assertThrows(() => new TypeInformationSerializationSchema(URL, strict), TypeError, "$ is GENERIC");
  assertBytes(INT, 1, "00000001", strict);
});

Deno.test("a type with no binary form is refused at once", () => {
  const endless = (): TypeInformation => POJO({ next: NULLABLE(Types.LAZY(() => endless())) });
  assertThrows(() => schemaOf(endless()), TypeError, "has no end");
  assertThrows(() => schemaOf(FlinkTypes.OPTION(FlinkTypes.OPTION(INT))), TypeError, "two OPTIONs");
  assertThrows(
    () => schemaOf(LIST(Types.CASE_CLASS(Dog, {}))),
    TypeError,
    "$[] is a case class with no fields",
  );
  assertThrows(() => schemaOf(new TypeInformation({ kind: "INT", layout: "ZIGZAG" })), TypeError, "ZIGZAG");
});

Deno.test("what Flink's lax reader lets pass is an error", () => {
  assertUnread(INT, "00000001 00", "malformed", "got 1 more byte;");
  assertUnread(Types.BOOLEAN, "02", "malformed", "0 or 1");
  assertUnread(LIST(INT), "ffffffff", "malformed", "got -1");
  assertUnread(Types.ROW(Types.BYTE), "01 07", "malformed", "mask");
  assertUnread(AnimalType, "00", "malformed", "flag");
  assertUnread(TUPLE(), "00", "malformed", "Tuple0");
  assertUnread(Types.VOID, "01", "malformed", "VOID");
  assertUnread(Types.MAP(STRING, Types.BYTE), "00000002 0261 0001 0261 0002", "invalid", '"a" a second time');
  assertUnread(Types.SET(Types.BYTE), "00000002 0001 0001", "invalid", "second time");
});

Deno.test("damaged scalars are errors", () => {
  assertUnread(STRING, "02 808004", "malformed", "UTF-16");
  assertUnread(STRING, "02 80808001", "malformed", "varint");
  assertUnread(STRING, "ffffffffffff", "malformed", "varint");
  assertUnread(Types.ENUM(["A"]), "00000001", "invalid", "ordinal 1");
  assertUnread(Types.BIG_INT, "00000004", "malformed", "length");
  assertUnread(Types.LOCAL_DATE, "000007e7 02 1e", "malformed", "2023-2-30");
  assertUnread(Types.LOCAL_TIME, "18 00 00 00000000", "malformed", "time of day");
  assertUnread(Types.INSTANT, "0000000000000000 3b9aca00", "malformed", "nanoseconds");
  assertUnread(FlinkTypes.SQL_TIMESTAMP, "0000000000000001 00000000", "malformed", "nanoseconds of 1 ms");
});

Deno.test("a claimed count or length is refused before its first element", () => {
  const collections = [LIST(Types.VOID), Types.SET(INT), Types.MAP(INT, INT), Types.BYTES];
  for (const type of [...collections, Types.PRIMITIVE_ARRAY(Types.LONG), Types.OBJECT_ARRAY(INT)]) {
    assertEquals(assertUnread(type, "7fffffff 0000", "malformed", "got 2 and then the end").path, "$");
  }
  assertUnread(STRING, "ffffffff0f 61", "malformed", "4294967294 more bytes");
  assertUnread(Types.BIG_INT, "7fffffff", "too_large", "4096 digits");
  assertUnread(Types.BIG_DEC, "00000002 7fffffff", "too_large", "4096 digits");
});

Deno.test("recursion stops at 1,000 levels, both ways", () => {
  const Link: TypeInformation = POJO({ next: NULLABLE(Types.LAZY(() => Link)) });
  const chain = (levels: number) => "0200".repeat(levels - 1) + "0201";
  const schema = schemaOf(Link);
  assertEquals(schema.serialize(schema.deserialize(hex(chain(1000)))).toHex(), chain(1000));
  for (const levels of [1001, 100_000]) assertUnread(Link, chain(levels), "too_large", "1000 levels");
  const loop = { next: {} };
  loop.next = loop;
  assertUnwritten(Link, loop, "1000 levels");
  const Bottomless: TypeInformation = TUPLE(Types.LAZY(() => Bottomless));
  assertUnread(Bottomless, "00", "too_large", "1000 levels");
  const Sets: TypeInformation = FlinkTypes.NULLABLE_SET(FlinkTypes.OPTION(Types.LAZY(() => Sets)));
  assertUnread(Sets, "00 00000001 00 01".repeat(2000), "too_large", "1000 levels");
});

Deno.test("records go out through SerializationStream and come back, up to the end element", async () => {
  const schema = new TypeInformationSerializationSchema(TUPLE(INT), { isEndOfStream: ({ f0 }) => f0 < 0 });
  const framing = Framing.lengthPrefixed();
  const records = [1, 2, -1, 3].map((n) => new Tuple1(n));
  const wire = ReadableStream.from(records).pipeThrough(new SerializationStream(schema, { framing }));
  assertEquals(await drain(decode(wire, schema, { framing })), { records: records.slice(0, 2) });
  assertEquals((await read([hex("000000")], schema, { framing: Framing.whole() })).error?.code, "truncated");
  assertEquals(schema.deserialize(null!), null);
});

Deno.test("a decimal's scale may add 400 zeros, or as many as its type declares", () => {
  const zeros = (count: number) => "0".repeat(count);
  assertBytes(Types.BIG_DEC, `0.${zeros(400)}1`, "00000002 00000191");
  assertBytes(Types.BIG_DEC, "1E+400", "00000002 fffffe70");
  assertBytes(Types.DECIMAL(1000, 1000), `0.${zeros(1000)}`, "00000001 000003e8");
  for (const scale of ["00000192", "fffffe6f"]) {
    assertUnread(Types.BIG_DEC, `00000002 ${scale}`, "too_large", "400");
  }
  assertUnwritten(Types.BIG_DEC, `0.${zeros(401)}1`, "400");
});

Deno.test("1,000 levels of the most wrapped layouts fit on the stack", () => {
  const kinds: [(inner: TypeInformation) => TypeInformation, (inner: unknown) => unknown][] = [
    [FlinkTypes.NULLABLE_SET, (inner) => new Set([inner])],
    [(inner) => FlinkTypes.NULLABLE_MAP(inner, INT), (inner) => new Map([[inner, 1]])],
    [(next) => Types.UNION("class", { Link: POJO({ next }) }), (next) => ({ class: "Link", next })],
  ];
  for (const [wrapType, wrap] of kinds) {
    const type: TypeInformation = wrapType(FlinkTypes.OPTION(Types.LAZY(() => type)));
    const value = Array.from({ length: 1000 }).reduce(wrap, null);
    const schema = schemaOf(type);
    const message = schema.serialize(value);
    assertEquals(schema.serialize(schema.deserialize(message)), message);
    assert("value" in type["~standard"].validate(value));
    assertUnwritten(type, wrap(value), "1000 levels");
  }
});
