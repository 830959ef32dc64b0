import { assertEquals } from "@std/assert";
import { AbstractDeserializationSchema, decode, Framing, SimpleStringSchema } from "../../../mod.ts";

async function statsOf(text: string, schema, options = {}) {
  const records = decode(new Blob([text]), schema, { framing: Framing.lines(), ...options });
  await Array.fromAsync(records);
  const { bytes: _, ...counts } = records.stats;
  return counts;
}

class Picky extends AbstractDeserializationSchema<string> {
  deserialize(message: Uint8Array) {
    const text = new TextDecoder().decode(message);
    if (text === "bad") throw new Error("bad");
    return text === "ping" ? null : text;
  }
  override isEndOfStream(text: string) {
    return text === "end";
  }
}

Deno.test("a blank line is skipped, and is no message", async () => {
  assertEquals(await statsOf("a\n\n \r\nb\n", new SimpleStringSchema()), {
    messages: 2,
    records: 2,
    rejected: 0,
    skipped: 2,
  });
});

Deno.test("a message that gives no record is skipped, but a bad one and the end element are not", async () => {
  const waiting = Object.assign(new Picky(), {
    async collect(message, out) {
      const record = await new Picky().deserialize(message);
      if (record) out.collect(record);
    },
  });
  for (const schema of [new Picky(), waiting]) {
    assertEquals(await statsOf("a\nping\nbad\nping\nend\n", schema, { onError: "skip" }), {
      messages: 5,
      records: 1,
      rejected: 1,
      skipped: 2,
    });
  }
});
