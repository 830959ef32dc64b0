import { create, createFileRegistry, type DescMessage, type Message, toBinary } from "@bufbuild/protobuf";
import { sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
import {
  FieldDescriptorProto_Type,
  FileDescriptorProtoSchema,
  StructSchema,
  TimestampSchema,
} from "@bufbuild/protobuf/wkt";
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { decode, DeserializationError, Framing, SerializationStream } from "@decant/streams";
import {
  ConfluentProtobufDeserializationSchema,
  ProtobufDeserializationSchema,
  ProtobufSerializationSchema,
} from "@decant/streams/protobuf";
import { concat, drain, hex, read, readAnyCut } from "../../support/streams.ts";

const { BYTES, GROUP, INT32, INT64, MESSAGE, SINT32, STRING, UINT32, UINT64 } = FieldDescriptorProto_Type;
const REPEATED = 3;

function describe(syntax: string) {
  const field = (name: string, number: number, type: number, rest = {}) => ({
    name,
    number,
    type,
    label: 1,
    ...rest,
  });
  const file = create(FileDescriptorProtoSchema, {
    name: "test.proto",
    syntax,
    messageType: [
      { name: "A", field: [field("n", 1, INT32)] },
      {
        name: "B",
        field: [
          field("m", 1, INT32),
          field("tags", 2, MESSAGE, { label: REPEATED, typeName: ".B.TagsEntry" }),
        ],
        nestedType: [
          { name: "C", field: [field("k", 1, INT32)] },
          {
            name: "TagsEntry",
            field: [field("key", 1, STRING), field("value", 2, STRING)],
            options: { mapEntry: true },
          },
          { name: "D", field: [field("k", 1, INT32)] },
        ],
      },
      {
        name: "Wide",
        field: [
          field("id", 1, INT64),
          field("count", 2, UINT64),
          field("text", 3, STRING),
          field("data", 4, BYTES),
          field("child", 5, MESSAGE, { typeName: ".Wide" }),
          field("list", 6, INT32, { label: REPEATED }),
          field("size", 7, UINT32),
          field("delta", 8, SINT32),
          ...syntax === "proto2" ? [field("group", 9, GROUP, { typeName: ".A" })] : [],
        ],
      },
    ],
  });
  const registry = createFileRegistry(file, () => undefined);
  return ["A", "B", "B.C", "Wide", "B.D"].map((name) => registry.getMessage(name)!);
}

const [A, B, C, Wide, D] = describe("proto3");
const OldWide = describe("proto2")[3];
const make = (desc: DescMessage, fields: object): Message => create(desc, fields as never);
const wide = new ProtobufDeserializationSchema(Wide);
const errorOf = (digits: string, desc = Wide) =>
  assertThrows(() => new ProtobufDeserializationSchema(desc).deserialize(hex(digits)), DeserializationError);

Deno.test("protobuf: varint-delimited messages keep 64-bit integers and their own bytes", async () => {
  const messages = [
    make(Wide, { id: -(2n ** 63n), count: 2n ** 64n - 1n, text: "é".repeat(100), data: Uint8Array.of(1, 2) }),
    make(Wide, {}),
    make(Wide, { id: 9007199254740993n, list: [-1, 2 ** 31 - 1], size: 2 ** 32 - 1, delta: -(2 ** 31) }),
  ];
  const input = concat(...messages.map((each) => sizeDelimitedEncode(Wide, each)));
  assertEquals((await readAnyCut(input, wide)).records, messages);
  const cut = await readAnyCut(input.subarray(0, -1), wide);
  assertEquals([cut.records.length, cut.error?.code], [2, "truncated"]);
});

Deno.test("protobuf: what is written in gRPC frames is read by its Content-Type, up to the end", async () => {
  const framing = Framing.lengthPrefixed({ prefix: "grpc" });
  const body = ReadableStream.from([{ seconds: 1n }, { seconds: -1n }, { seconds: 3n }])
    .pipeThrough(new SerializationStream(new ProtobufSerializationSchema(TimestampSchema), { framing }));
  const schema = new ProtobufDeserializationSchema(TimestampSchema, {
    isEndOfStream: (time) => time.seconds < 0n,
  });
  const response = new Response(body, { headers: { "content-type": "application/grpc+proto" } });
  assertEquals((await Array.fromAsync(decode(response, schema))).map((time) => time.seconds), [1n]);
  assertThrows(
    () => new ProtobufSerializationSchema(TimestampSchema).serialize({ nanos: 2 ** 40 }),
    TypeError,
    "nanos",
  );
});

Deno.test("protobuf: the frames of gRPC-Web and Connect are not taken for empty messages", async () => {
  for (const type of ["application/grpc-web", "application/grpc-web+proto", "application/connect+proto"]) {
    const body = new Response(hex("00 00000002 0801").slice(), { headers: { "content-type": type } });
    assertEquals(await Array.fromAsync(decode(body, wide)), [make(Wide, { id: 1n })]);
  }
});

Deno.test("protobuf: a body is one message by its Content-Type, unless that says delimited", async () => {
  const open = (digits: string, type: string) =>
    decode(new Response(hex(digits).slice(), { headers: { "content-type": type } }), wide, {
      onError: "skip",
    });
  for (
    const [digits, type] of [
      ["0801", "application/x-protobuf"],
      ["0801", "application/protobuf; proto=Wide"],
      ["0801", "application/proto"],
      ["02 0801", "application/x-protobuf;delimited=true"],
      ["02 0801", "application/vnd.google.protobuf; proto=Wide; encoding=delimited"],
      ["02 0801", "application/octet-stream"],
    ]
  ) assertEquals(await Array.fromAsync(open(digits, type)), [make(Wide, { id: 1n })], type);
  assertEquals((await drain(open("7b 7d", "application/json"))).error?.code, "unsupported");
});

Deno.test("protobuf: null is not written as an empty message", () => {
  assertThrows(() => new ProtobufSerializationSchema(A).serialize(null!), TypeError, "got null");
});

Deno.test("protobuf: a bad or large message costs itself alone", async () => {
  const input = concat(hex("02 0801"), hex("01 08"), hex("64"), new Uint8Array(100), hex("02 0802"));
  const options = { setAside: true, maxMessageBytes: 50 };
  const { records, rejected } = await readAnyCut(input, new ProtobufDeserializationSchema(A), options);
  assertEquals(records, [make(A, { n: 1 }), make(A, { n: 2 })]);
  assertEquals(rejected.map((error) => [error.code, error.offset]), [["malformed", 3], ["too_large", 5]]);
});

Deno.test("protobuf: what the library would misread is an error", () => {
  assertEquals(errorOf("2a 04 1802 6869").path, "$.child.text");
  assertStringIncludes(errorOf("08 8080808010", A).message, "expected int32 at $.n, got 4294967296");
  assertStringIncludes(errorOf("32 05 8080808008").message, "$.list, got 2147483648");
  assertEquals([errorOf("38 ffffffffffffffffff01").path, errorOf("40 8080808010").path], [
    "$.size",
    "$.delta",
  ]);
  for (const overrun of ["2a 02 1a02 6869", "2a 01 08 01", "32 01 80 01", "22 ffffffff07"]) {
    assertEquals(errorOf(overrun).code, "malformed", overrun);
  }
  for (const desc of [Wide, OldWide]) assertEquals(errorOf("1a 01 ff", desc).code, "malformed");
});

Deno.test("protobuf: unknown fields, groups, maps and unpacked lists pass", () => {
  assertEquals(wide.deserialize(hex("3001 3002")), make(Wide, { list: [1, 2] }));
  assertEquals(wide.deserialize(hex("7801"))!.$unknown?.length, 1);
  const grouped = hex("4b 0805 4c 0801");
  assertEquals(
    toBinary(OldWide, new ProtobufDeserializationSchema(OldWide).deserialize(grouped)!),
    hex("0801 4b 0805 4c"),
  );
  const struct = create(StructSchema, { fields: { a: { kind: { case: "numberValue", value: 1.5 } } } });
  assertEquals(
    new ProtobufDeserializationSchema(StructSchema).deserialize(toBinary(StructSchema, struct)),
    struct,
  );
});

Deno.test("protobuf: nesting stops at 1,000 levels", () => {
  let message: Uint8Array = new Uint8Array();
  const wrap = () =>
    message = concat(
      hex("2a"),
      ...Framing.lengthPrefixed({ prefix: "varint" }).createWriter!().write(message),
    );
  for (let level = 1; level < 1000; level++) wrap();
  assertEquals(wide.deserialize(message)?.$typeName, "Wide");
  assertEquals(assertThrows(() => wide.deserialize(wrap()), DeserializationError).code, "too_large");
});

Deno.test("protobuf: any message that the library writes is read back", () => {
  const fields = fc.record({
    id: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    text: fc.string({ unit: "grapheme" }),
    list: fc.array(fc.integer()),
    size: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
    delta: fc.integer(),
  });
  return fc.assert(
    fc.property(fields, fields, fc.constantFrom(Wide, OldWide), (outer, child, desc) => {
      const bytes = toBinary(desc, make(desc, { ...outer, child: { ...child } }));
      assertEquals(toBinary(desc, new ProtobufDeserializationSchema(desc).deserialize(bytes)!), bytes);
    }),
    { seed: 1, numRuns: 100 },
  );
});

Deno.test("Confluent protobuf: the indexes pick the message, and a lone 0 is the first", async () => {
  const chunks = ["0000000003 00 0805", "0000000003 0202 0806", "0000000003 040200 0807"].map(hex);
  const { records } = await read(chunks, new ConfluentProtobufDeserializationSchema([A, B, C]), {
    framing: Framing.messages(),
  });
  assertEquals(records, [make(A, { n: 5 }), make(B, { m: 6 }), make(C, { k: 7 })]);
});

Deno.test("Confluent protobuf: a map's entry counts among the nested messages", () => {
  const schema = new ConfluentProtobufDeserializationSchema([C, D]);
  assertEquals(schema.deserialize(hex("0000000003 040204 0807")), make(D, { k: 7 }));
});

Deno.test("Confluent protobuf: another message or prefix is set aside, never read as this one", async () => {
  const chunks = ["0000000003 0202 0806", "7b7d", "000000", "0000000003 01", "0000000003 0200 0801"].map(hex);
  const { records, rejected } = await read(chunks, new ConfluentProtobufDeserializationSchema(A), {
    framing: Framing.messages(),
    setAside: true,
  });
  assertEquals(records, [make(A, { n: 1 })]);
  assertEquals(rejected.map((error) => error.code), ["invalid", "malformed", "malformed", "malformed"]);
  assertThrows(
    () => new ConfluentProtobufDeserializationSchema([A, TimestampSchema]),
    TypeError,
    "same place",
  );
});

Deno.test("protobuf: bytes and unknown fields outlive the stream's buffer", async () => {
  const { records } = await readAnyCut(hex("03 2201aa 02 7801 03 2201bb 02 7802"), wide);
  assertEquals(records.map((each) => toBinary(Wide, each).toHex()), ["2201aa", "7801", "2201bb", "7802"]);
});

Deno.test("protobuf: millions of empty messages are refused before they are made", () => {
  const message = new Uint8Array(4_000_000).map((_, i) => i % 2 ? 0 : 0x2a);
  assertThrows(() => wide.deserialize(message), DeserializationError, "maxDecodedBytes");
});
