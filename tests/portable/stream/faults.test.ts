// What stops a whole stream from being read is no fault of a message, so onError has no say in it.
import { assertEquals, assertInstanceOf, assertThrows } from "@std/assert";
import { decode, Framing, JsonDeserializationSchema, SimpleStringSchema, Types } from "../../../mod.ts";
import { lastContentType } from "../../../src/framing/content_type.ts";
import { concat, drain, hex } from "../../support/streams.ts";

const texts = new SimpleStringSchema();
const labelled = (body, type: string) => new Response(body, { headers: { "content-type": type } });

Deno.test("what is no schema, or no source, is refused at once", () => {
  const options = { framing: Framing.lines(), onError: "skip" } as const;
  for (const schema of [Types.INT, { deserialize: () => 1 }, undefined]) {
    assertThrows(
      () => decode(new Blob(["1"]), schema, options),
      TypeError,
      "Expected a DeserializationSchema",
    );
  }
  const onlyJsonSchema = { "~standard": { version: 1, vendor: "x", jsonSchema: {} } };
  assertThrows(() => new JsonDeserializationSchema(onlyJsonSchema), TypeError, "has no validate()");
  const r2Object = { key: "k", body: new Blob(["1"]).stream(), bodyUsed: false, httpMetadata: {} };
  assertThrows(() => decode(r2Object, texts), TypeError, "pass its body");
});

Deno.test("case sse-two-media-types: the last of two media types wins", async () => {
  const schema = new JsonDeserializationSchema(Types.POJO({ t: Types.STRING }));
  const response = labelled('data: {"t":"a"}\n\n', "application/json, text/event-stream");
  assertEquals(await Array.fromAsync(decode(response, schema)), [{ t: "a" }]);
  for (
    const [header, expected] of [
      ["a/b; charset=x, c/d", "c/d"],
      ["a/b; charset=x, A/B", "a/b; charset=x"],
      ['a/b; x="1, c/d"', 'a/b; x="1, c/d"'],
      ["a/b, */*, junk,", "a/b"],
      ["", undefined],
    ]
  ) assertEquals(lastContentType(header), expected);
});

Deno.test("a declared charset is honoured, and offsets stay those of the source", async () => {
  const body = concat("caf", hex("e9"), "\n", hex("c3 a9 80"), "\nend");
  const entries = await Array.fromAsync(
    decode(labelled(body, 'text/plain; Charset="ISO-8859-1"'), texts).entries(),
  );
  assertEquals(entries.map(({ record, context }) => [record, context.offset]), [["café", 0], ["Ã©€", 5], [
    "end",
    9,
  ]]);
});

Deno.test("UTF-8 stays UTF-8 under a byte-order mark, in an event stream, and where it is called ASCII", async () => {
  for (
    const [body, type] of [
      ["\ufeffé\né", "text/plain; charset=latin1"],
      ["data: é\n\ndata: é\n\n", "text/event-stream; charset=latin1"],
      ["é\né", "text/plain; charset=us-ascii"],
    ]
  ) assertEquals(await Array.fromAsync(decode(labelled(body, type), texts)), ["é", "é"], type);
});

Deno.test("a charset that is unknown, or hides line feeds and backslashes, is refused", async () => {
  for (const charset of ["klingon", "utf-16le", "shift_jis"]) {
    const response = labelled("a\0\n\0", `text/plain; charset=${charset}`);
    const { records, error } = await drain(decode(response, texts, { onError: "skip" }));
    assertInstanceOf(error, Error);
    assertEquals([records, error.code, error.reason.includes(charset)], [[], "unsupported", true]);
  }
});
