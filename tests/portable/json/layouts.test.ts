// How JSON is found in a source when no framing is given.
import { assertEquals } from "@std/assert";
import { z } from "zod";
import { decode, Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { MessagePackDeserializationSchema } from "../../../src/formats/msgpack/mod.ts";
import { concat, drain, hex, readAnyCut } from "../../support/streams.ts";

const type = Types.POJO({ n: Types.INT });
const schema = new JsonDeserializationSchema(type);
const both = [{ n: 1 }, { n: 2 }];
const labelled = (body, type: string) => new Response(body, { headers: { "content-type": type } });

Deno.test("unlabelled records are read in any layout, however they are cut", async () => {
  for (
    const input of [
      '{"n":1}\n{"n":2}',
      '[{"n":1},{"n":2}]',
      '\ufeff\n [ \n{"n":1},{"n":2}]',
      '[{"n":1}]\n[]\n[{"n":2}]\n',
      '{ \r\n"n":1}\r\n{\r\n"n":2}',
      '{"n": 1,\n "m": [\n{"n": 9}]}\n{"n":2}',
      '{"n":1,"s":"}\\""} {"n":2}',
      '\x1e{"n":1}\n\x1e{"n":2}\n',
    ]
  ) {
    for (const each of [schema, new JsonDeserializationSchema(z.object({ n: z.number() }))]) {
      const { records, error } = await readAnyCut(input, each);
      assertEquals([records, error], [both, undefined], input);
    }
  }
});

Deno.test("in unlabelled NDJSON a bad line costs only itself, wherever it stands", async () => {
  const badLines = [
    "[INFO] starting",
    "[2026-01-01 12:00] x",
    "{",
    '{"n":3,',
    '{"n":"',
    "{x",
    "a: b, c]",
    "[1]",
  ];
  for (const bad of badLines) {
    for (
      const input of [
        `${bad}\n{"n":1}\n{"n":2}\n`,
        `{"n":1}\n${bad}\n{"n":2}\n`,
        `[{"n":1}]\n${bad}\n{"n":2}\n`,
        `{"n":1}{"n":2}\n${bad}\n{"n":3}`,
      ]
    ) {
      const { records, rejected, error } = await readAnyCut(input, schema, { setAside: true });
      assertEquals([records.slice(0, 2), rejected.length, error], [both, 1, undefined], input);
    }
  }
});

Deno.test("skipping sets aside just the lines that a dead-letter function gets", async () => {
  const lines = [
    '{"n":1}',
    "x",
    '{"n":"x"}',
    '\ufeff{"n":2}',
    ' {"n":3} ',
    '{"n":4} x',
    '{"n":5,"m":NaN}',
    '{"n":',
    "\ufeff",
  ];
  const input = new Blob(
    lines.flatMap((one) => lines.map((other) => `x\n${one}\n${other}\n`)).concat('x\n{"n":'),
  );
  const [skipped, setAside] = await Promise.all((["skip", () => {}] as const).map(async (onError) => {
    const stream = decode(input, schema, { onError });
    const { records, error } = await drain(stream);
    return { taken: records, code: error?.code, ...stream.stats };
  }));
  assertEquals(skipped, setAside);
  assertEquals([skipped.code, skipped.rejected], ["truncated", 81 + 4 * 18 + 1]);
});

Deno.test("a first line that is too large costs only itself", async () => {
  const input = `{"n":1,"s":"${"x".repeat(99)}"}{"n":1}\n{"n":2}\n`;
  const { records, rejected } = await readAnyCut(input, schema, { setAside: true, maxMessageBytes: 20 });
  assertEquals([records, rejected.map(({ code }) => code)], [[{ n: 2 }], ["too_large"]]);
});

Deno.test("an unlabelled array on one line stays whole where a record may be an array", async () => {
  for (const each of [Types.GENERIC, Types.LIST(type), Types.ANY_OF(type, Types.LIST(type)), z.any()]) {
    const { records } = await readAnyCut('[{"n":1},{"n":2}]\n[]\n', new JsonDeserializationSchema(each));
    assertEquals(records, [both, []]);
  }
});

Deno.test("a validator that shows nothing of itself is asked whether it takes an array", async () => {
  const validate = (value) => typeof value.n === "number" ? { value } : { issues: [{ message: "no n" }] };
  const opaque = new JsonDeserializationSchema({ "~standard": { version: 1, vendor: "own", validate } });
  assertEquals((await readAnyCut('[{"n":1},{"n":2}]', opaque)).records, both);
});

Deno.test("a subclass's own framing is kept", async () => {
  class Prefixed extends JsonDeserializationSchema<{ n: number }> {
    override readonly framing = Framing.lengthPrefixed({ prefix: "varint" });
  }
  assertEquals((await readAnyCut('\x07{"n":1}\x07{"n":2}', new Prefixed(type))).records, both);
});

Deno.test("case json-seq: a JSON text sequence is known by its media type", async () => {
  for (const label of ["application/json-seq", "application/geo+json-seq"]) {
    assertEquals(await Array.fromAsync(decode(labelled('\x1e{"n":1}\n\x1e{"n":2}\n', label), schema)), both);
  }
});

Deno.test("another format is refused as a whole, unless only its label is wrong", async () => {
  const skipping = (body, label, reader = schema) =>
    drain(decode(labelled(body, label), reader, { onError: "skip" }));
  for (
    const [body, label] of [["n\n1\n", "text/csv"], ["<html>\n", "text/html"], ["--x\r\n", "multipart/mixed"]]
  ) {
    const { error } = await skipping(body, label);
    assertEquals([error?.code, error?.reason.includes(label)], ["unsupported", true]);
    assertEquals(await skipping('{"n":1}\n{"n":2}', label), { records: both });
  }
  const packed = new MessagePackDeserializationSchema(type);
  assertEquals((await skipping('{"n":1}', "application/json", packed)).error?.code, "unsupported");
});

Deno.test("JSON is read in its declared charset", async () => {
  const body = concat('["caf', hex("e9"), '","x"]');
  const texts = decode(
    labelled(body, "application/json;charset=ISO-8859-1"),
    new JsonDeserializationSchema(Types.STRING),
  );
  assertEquals(await Array.fromAsync(texts), ["café", "x"]);
});
