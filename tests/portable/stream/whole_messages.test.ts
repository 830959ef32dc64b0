import { assertEquals } from "@std/assert";
import { DeserializationError, SimpleStringSchema } from "../../../mod.ts";
import { Driver } from "../../../src/stream/driver.ts";
import { RecordStream } from "../../../src/stream/record_stream.ts";

const bytesOf = (text: string) => new TextEncoder().encode(text);

function open(reads, options = {}) {
  const source = { readMessages: () => Promise.resolve(reads.shift()), cancel() {} };
  const driver = new Driver(source, new SimpleStringSchema(), options);
  return { driver, records: new RecordStream(driver) };
}

Deno.test("whole messages keep their bounds, empty ones too, and are placed by the bytes before them", async () => {
  const texts = ["a\nb", "", "x".repeat(70_000), "é", "y".repeat(70_000), ""];
  const messages = texts.map((text) => ({ bytes: bytesOf(text) }));
  const { driver, records } = open([messages.slice(0, 1), [], messages.slice(1)]);
  const entries = await Array.fromAsync(records.entries());
  assertEquals(entries.map(({ record }) => record), texts);
  assertEquals(entries.map(({ context }) => context.offset), [0, 3, 3, 70_003, 70_005, 140_005]);
  assertEquals([driver.position, records.stats.bytes], [{ index: 6, offset: 140_005 }, 140_005]);
});

Deno.test("a whole message brings its own offset, details, size and error", async () => {
  const errors: DeserializationError[] = [];
  const { records } = open([[
    { bytes: bytesOf("too long"), offset: 7 },
    { bytes: bytesOf("a"), offset: 8, size: 5 },
    { bytes: bytesOf("b"), offset: 9, error: new DeserializationError("malformed", "no") },
    { bytes: bytesOf("good"), offset: 20, details: { topic: "t" } },
  ]], { maxMessageBytes: 4, onError: (error) => errors.push(error) });
  assertEquals(await Array.fromAsync(records.entries()), [
    { record: "good", context: { index: 3, offset: 20, topic: "t" } },
  ]);
  assertEquals(errors.map(({ code, offset, bytes }) => [code, offset, bytes]), [
    ["too_large", 7, bytesOf("too ")],
    ["too_large", 8, bytesOf("a")],
    ["malformed", 9, bytesOf("b")],
  ]);
});
