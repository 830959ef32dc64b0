// After a bad line, a quicker check of the syntax goes first. It must change no outcome.
import { assertEquals } from "@std/assert";
import { decode, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { bytes, drain } from "../../support/streams.ts";

const schema = new JsonDeserializationSchema(Types.POJO({ n: Types.DOUBLE }), {
  remoteError: ({ error }) => error,
});
const read = (text: string) => drain(decode([bytes(text)], schema, { onError: "skip" }));

Deno.test("good lines of every spelling are read after a bad one", async () => {
  const good = ['{"n":NaN}', '{"n":-Infinity}', '\ufeff{"n":1}', ' {"n":2} ', '{"n":3,"other":[Infinity]}'];
  const { records } = await read(good.map((line) => `x\n${line}\n`).join(""));
  assertEquals(records.map(({ n }) => n), [NaN, -Infinity, 1, 2, 3]);
});

Deno.test("a remote error is seen after a bad line", async () => {
  const { error } = await read('x\n{"error":"down","n":NaN}\n');
  assertEquals(error?.code, "remote");
});
