import { assertEquals, assertStringIncludes } from "@std/assert";
import { Hono } from "hono";
import { AbstractDeserializationSchema, DeserializationError, Framing } from "@decant/streams";
import { ingest } from "@decant/streams/hono";

class Lookup extends AbstractDeserializationSchema<string> {
  readonly framing = Framing.lines();
  deserialize(message: Uint8Array): string {
    if (message.length === 1) throw new DeserializationError("invalid", "a code has two letters");
    throw new Error("no row in table secret_codes");
  }
}

Deno.test("what a user's deserialize throws is logged and not sent, unless it is a DeserializationError", async () => {
  const app = new Hono().post("/", ingest(new Lookup(), { sink() {} }));
  const post = async (body: string) => await (await app.request("/", { method: "POST", body })).json();
  const logged: Error[] = [];
  const { error } = console;
  console.error = (thrown) => logged.push(thrown);
  try {
    const { status, code, detail, index } = await post("ab\n");
    assertEquals([status, code, detail, index], [400, "malformed", "the message could not be read", 0]);
    assertEquals((await post("a\n")).detail, "a code has two letters");
  } finally {
    console.error = error;
  }
  assertEquals(logged.length, 1);
  assertStringIncludes(logged[0].message, "secret_codes");
});
