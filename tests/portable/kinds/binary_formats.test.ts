// Renamed fields, literals, choices, records, tests and validators, in Avro, MessagePack and Flink's format.
import { encode } from "@msgpack/msgpack";
import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  AvroDeserializationSchema,
  avroSchemaOf,
  AvroSerializationSchema,
} from "../../../adapters/avro/mod.ts";
import { decode, DeserializationError, Framing, type TypeInformation, Types } from "../../../mod.ts";
import { FlinkTypes, TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import {
  MessagePackDeserializationSchema,
  MessagePackSerializationSchema,
} from "../../../src/formats/msgpack/mod.ts";
import { concat, hex } from "../../support/streams.ts";
import { long, record, sized } from "../avro/building.ts";

const {
  ANY_OF,
  BOOLEAN,
  BYTES,
  CHECKED,
  ENUM,
  HEX,
  INT,
  LAZY,
  LIST,
  LITERAL,
  MAP,
  NAMED,
  NULLABLE,
  OPTIONAL,
  POJO,
  RECORD,
  STRING,
  UNION,
} = Types;

/** What writes and reads `type`. An Avro schema is derived from `wire`, the writer's type. */
const FORMATS = {
  MessagePack: (type: TypeInformation) => ({
    writer: new MessagePackSerializationSchema(type),
    reader: new MessagePackDeserializationSchema(type),
  }),
  Avro(type: TypeInformation, wire = type) {
    const options = { schema: avroSchemaOf(wire) };
    return {
      writer: new AvroSerializationSchema(type, options),
      reader: new AvroDeserializationSchema(type, options),
    };
  },
  Flink(type: TypeInformation) {
    const schema = new TypeInformationSerializationSchema(type);
    return { writer: schema, reader: schema };
  },
};

function assertInvalid(run: () => unknown, path: string): void {
  const error = assertThrows(run, DeserializationError);
  assertEquals([error.code, error.path], ["invalid", path], error.message);
}

const Even = CHECKED(INT, (n) => n % 2 === 0, "an even number");
const Part = POJO({ text: STRING });

const ROUND_TRIPS: [TypeInformation, ...values: unknown[]][] = [
  [POJO({ userId: NAMED("user_id", INT), a: NAMED("z", OPTIONAL(STRING)) }), { userId: 1, a: "x" }, {
    userId: 1,
  }],
  [POJO({ a: LITERAL("x"), b: LITERAL(2), c: LITERAL(0.5), d: LITERAL(false) }), {
    a: "x",
    b: 2,
    c: 0.5,
    d: false,
  }],
  [RECORD(LIST(INT)), {}, { a: [1], 1000: [] }, JSON.parse('{"__proto__":[2]}')],
  [POJO({ n: NULLABLE(Even), m: MAP(Even, Even) }), { n: null, m: new Map() }, {
    n: 2,
    m: new Map([[4, 6]]),
  }],
  [POJO({ id: HEX }), { id: hex("deadbeef") }],
  [UNION("v", { one: POJO({ v: LITERAL(1), a: INT }), yes: POJO({ v: LITERAL(true) }) }), { v: 1, a: 5 }, {
    v: true,
  }],
  [UNION("is", { a: POJO({ is: NAMED("type", LITERAL("x")), n: Even }) }), { is: "x", n: 2 }],
  [POJO({ a: INT }, { rest: "refuse" }), { a: 1 }],
];

for (const [format, schemasOf] of Object.entries(FORMATS) as [string, typeof FORMATS.Avro][]) {
  /** Writes `value` as one type, and reads it as another. */
  const across = (wire: TypeInformation, value: unknown, type: TypeInformation) =>
    schemasOf(type, wire).reader.deserialize(schemasOf(wire).writer.serialize(value));

  Deno.test(`${format}: each kind is read back as it was written`, () => {
    for (const [type, ...values] of ROUND_TRIPS) {
      for (const value of values) assertEquals(across(type, value, type), value, String(type));
    }
  });

  Deno.test(`${format}: NAMED gives a field its name in the data, and in the path of a read error`, () => {
    const Wire = POJO({ a_b: INT, m: STRING });
    const Renamed = POJO({ z: NAMED("a_b", Even), m: STRING });
    assertEquals(across(Wire, { a_b: 2, m: "x" }, Renamed), { z: 2, m: "x" });
    assertInvalid(() => across(Wire, { a_b: 1, m: "x" }, Renamed), "$.a_b");
    assertThrows(
      () => schemasOf(Renamed).writer.serialize({ z: 1, m: "x" }),
      TypeError,
      "an even number at $.z",
    );
  });

  Deno.test(`${format}: a literal takes only its value, and an open enum any name`, () => {
    assertInvalid(() => across(LIST(STRING), ["x", "y"], LIST(LITERAL("x"))), "$[1]");
    assertInvalid(() => across(INT, 3, LITERAL(2)), "$");
    assertThrows(() => schemasOf(LITERAL(2)).writer.serialize(3), TypeError);
    assertEquals(across(LIST(ENUM(["a", "b", "c"])), ["a", "c"], LIST(ENUM(["a", "b"], { other: "b" }))), [
      "a",
      "b",
    ]);
  });

  Deno.test(`${format}: a field that the type refuses is not written`, () => {
    const { writer } = schemasOf(POJO({ a: INT }, { rest: "refuse" }));
    assertThrows(() => writer.serialize({ a: 1, b: 2 }), TypeError, "$.b");
  });

  Deno.test(`${format}: what a test throws is no fault of the message`, async () => {
    const bug = new RangeError("a bug");
    const { reader } = schemasOf(POJO({
      n: CHECKED(INT, () => {
        throw bug;
      }, "anything"),
    }));
    const message = schemasOf(POJO({ n: INT })).writer.serialize({ n: 1 });
    const records = decode(message, reader, { framing: Framing.whole(), onError: "skip" });
    await assertRejects(() => Array.fromAsync(records), RangeError, "a bug");
  });

  Deno.test(`${format}: a validator inside a type checks both ways, and lets out only what it names`, () => {
    const Wire = POJO({ user: POJO({ name: STRING }), note: OPTIONAL(STRING) });
    const holding = (name: z.ZodString) => POJO({ user: z.object({ name }), note: z.string().optional() });
    const [loose, strict] = [z.string(), z.string().min(2)].map((name) => schemasOf(holding(name), Wire));
    const message = strict.writer.serialize({ user: { name: "Ann", password: "secret" } });
    assert(!new TextDecoder().decode(message).includes("secret"));
    assertEquals(strict.reader.deserialize(message), { user: { name: "Ann" } });
    assertThrows(() => strict.writer.serialize({ user: { name: "A" } }), TypeError, "$.user.name");
    assertInvalid(
      () => strict.reader.deserialize(loose.writer.serialize({ user: { name: "A" } })),
      "$.user.name",
    );
  });

  if (format === "Flink") continue;

  Deno.test(`${format}: ANY_OF takes the first option that fits, and tells text from bytes`, () => {
    const Content = ANY_OF(STRING, BYTES, LIST(Part), NULLABLE(BOOLEAN));
    for (const value of ["a", hex("61"), [{ text: "b" }], true, null]) {
      assertEquals(across(Content, value, Content), value);
    }
    const Wire = LIST(POJO({ n: INT, s: STRING }));
    const Choice = LIST(ANY_OF(POJO({ n: Even }), POJO({ s: LITERAL("odd") })));
    assertEquals(across(Wire, [{ n: 2, s: "" }, { n: 1, s: "odd" }], Choice), [{ n: 2 }, { s: "odd" }]);
    assertInvalid(() => across(Wire, [{ n: 2, s: "" }, { n: 1, s: "" }], Choice), "$[1].n");
  });

  Deno.test(`${format}: choices within choices do not take exponential time`, () => {
    const Wire: TypeInformation = POJO({ next: NULLABLE(LAZY(() => Wire)), n: INT });
    const next = NULLABLE(LAZY((): TypeInformation => Chain));
    const Chain = ANY_OF(POJO({ next, n: LITERAL(0) }), POJO({ next, n: LITERAL(1) }));
    const chain = (last: number) =>
      Array.from({ length: 100 }).reduce((next) => ({ next, n: 1 }), { next: null, n: last });
    assertEquals(across(Wire, chain(1), Chain), chain(1));
    assertInvalid(() => across(Wire, chain(2), Chain), `$${".next".repeat(100)}.n`);
  });

  Deno.test(`${format}: unnamed fields are kept and written back, or refused`, () => {
    const Wire = POJO({ a: INT, b: OPTIONAL(LIST(STRING)) });
    const [Keeping, Refusing] = (["keep", "refuse"] as const).map((rest) => POJO({ a: INT }, { rest }));
    const value = { a: 1, b: ["x"] };
    assertEquals(across(Wire, value, Keeping), value);
    assertEquals(schemasOf(Keeping, Wire).writer.serialize(value), schemasOf(Wire).writer.serialize(value));
    assertEquals(across(Wire, { a: 1 }, Refusing), { a: 1 });
    assertInvalid(() => across(Wire, value, Refusing), "$.b");
    assertInvalid(() => across(Wire, value, POJO({ b: NAMED("a", INT) }, { rest: "keep" })), "$.b");
  });

  Deno.test(`${format}: an unknown tag is read as the other variant, and text as HEX is its digits`, () => {
    const Wire = LIST(POJO({ n: INT, type: STRING }));
    const Event = UNION("type", { known: POJO({ n: INT }), unknown: POJO({}) }, { other: "unknown" });
    const sent = [{ n: 1, type: "known" }, { n: 2, type: "new" }];
    assertEquals(across(Wire, sent, LIST(Event)), [{ type: "known", n: 1 }, { type: "unknown" }]);
    assertEquals(across(STRING, "0xBEEF", HEX), hex("beef"));
  });
}

Deno.test("MessagePack: a RECORD and kept fields need keys that are text", () => {
  for (const type of [RECORD(INT), POJO({}, { rest: "keep" })]) {
    const schema = new MessagePackDeserializationSchema<unknown>(type);
    assertEquals(schema.deserialize(encode({ a: 1 })), { a: 1 });
    assertThrows(() => schema.deserialize(hex("81 01 01")), DeserializationError, "a key that is text");
  }
});

Deno.test("Avro: a record's name picks the other variant, and a kept field needs a place in the schema", () => {
  const schema = [record("Known", { n: "int" }), record("New", { s: "string" })];
  const Event = UNION("type", { known: POJO({ n: INT }), unknown: POJO({}) }, { other: "unknown" });
  const reader = new AvroDeserializationSchema(Event, { schema });
  assertEquals(reader.deserialize(concat(long(1), sized("x"))), { type: "unknown" });
  const writer = new AvroSerializationSchema(POJO({ n: INT }, { rest: "keep" }), { schema: schema[0] });
  assertThrows(() => writer.serialize({ n: 1, more: 2 }), TypeError, "$.more");
  const refusing = () => new AvroDeserializationSchema(POJO({}, { rest: "refuse" }), { schema: schema[0] });
  assertThrows(refusing, TypeError, "no such field at $.n");
  assertEquals(new AvroSerializationSchema(HEX, { schema: "string" }).serialize(hex("beef")), sized("beef"));
});

Deno.test("Flink: a kind that has no bytes is refused when the schema is made", () => {
  const refused = [
    ANY_OF(INT, STRING),
    POJO({}, { rest: "keep" }),
    UNION("t", { a: POJO({}) }, { other: "a" }),
  ];
  for (const type of refused) {
    assertThrows(() => new TypeInformationSerializationSchema(POJO({ field: type })), TypeError, "$.field");
  }
});

Deno.test("Flink: a RECORD has the bytes of a MAP, and a test around an OPTION runs once", () => {
  assertEquals(
    FORMATS.Flink(RECORD(INT)).writer.serialize({ a: 1 }),
    FORMATS.Flink(MAP(STRING, INT)).writer.serialize(new Map([["a", 1]])),
  );
  const seen: unknown[] = [];
  const noting = <T>(type: TypeInformation<T>) => CHECKED(type, (value) => seen.push(value) > 0, "anything");
  const { reader } = FORMATS.Flink(LIST(noting(FlinkTypes.OPTION(noting(INT)))));
  assertEquals([reader.deserialize(hex("00000002 0100000007 00")), seen], [[7, null], [7, 7, null]]);
});

Deno.test("Flink refuses a tag that it would read back as text", () => {
  const type = Types.UNION("ok", { true: Types.POJO({}), false: Types.POJO({ ok: LITERAL(false) }) });
  const schema = new TypeInformationSerializationSchema(type);
  for (const record of [{ ok: "true" }, { ok: false }] as const) {
    assertEquals(schema.deserialize(schema.serialize(record)), record);
  }
  assertThrows(() => schema.serialize({ ok: true }), TypeError, "LITERAL");
});

Deno.test("Avro's null is an absent field to a validator that takes no null there", () => {
  const note = Types.OPTIONAL(Types.STRING);
  const schema = avroSchemaOf(Types.POJO({ note, kept: note, items: LIST(Types.POJO({ note })) }));
  const Item = z.object({ note: z.string().optional() });
  const Order = Item.extend({ kept: z.string().nullish(), items: z.array(Item) });
  const order = { kept: null, items: [{}, { note: "a" }] };
  const datum = new AvroSerializationSchema(Order, { schema }).serialize(order);
  assertEquals(new AvroDeserializationSchema(Order, { schema }).deserialize(datum), order);
});
