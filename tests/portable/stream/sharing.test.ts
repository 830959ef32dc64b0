// A stream shares its isolate's time and memory with other requests.
import { assert, assertEquals } from "@std/assert";
import { decode, JsonDeserializationSchema, SimpleStringSchema, Types } from "../../../mod.ts";
import { Driver } from "../../../src/stream/driver.ts";
import { RecordStream } from "../../../src/stream/record_stream.ts";
import { streamSource } from "../../../src/stream/source.ts";
import { bytes, drain, sleep, source } from "../../support/streams.ts";

const numbers = new JsonDeserializationSchema(Types.INT);

Deno.test("a timer can stop input that is always ready, whatever that input holds", async () => {
  const cases = [["1\n", "fail"], ["\n", "fail"], ["x\n", "skip"], ["x\n", () => {}], ["", "fail"]] as const;
  for (const [line, onError] of cases) {
    const chunk = bytes(line.repeat(1000));
    const left = new AbortController();
    setTimeout(() => left.abort("left"));
    const chunks = Array.from({ length: 20_000 }, () => chunk);
    const { error } = await drain(decode(chunks, numbers, { onError, signal: left.signal }).batches());
    assertEquals(error, "left", JSON.stringify(line));
  }
});

function accounted(chunks, schema, account = {}, options = {}) {
  const told: number[] = [];
  const memory = {
    buffer: (capacity: number) => void told.push(capacity),
    room: () => Infinity,
    records() {},
    refusal: () => new Error("no room"),
    ...account,
  };
  const input = "readMessages" in chunks ? chunks : streamSource(source(chunks, "stay open").stream);
  const driver = new Driver(input, schema, { memory, ...options });
  return { driver, told };
}

Deno.test("the buffer of a large message is given back though the stream then stalls, and all at the end", async () => {
  const { driver, told } = accounted([`${"x".repeat(3 << 20)}\nhalf`], new SimpleStringSchema());
  assertEquals((await driver.read())?.records[0].length, 3 << 20);
  const stalled = driver.read();
  await sleep(20);
  assert(Math.max(...told) > 3 << 20 && told.at(-1)! < 100, `${told}`);
  assertEquals(driver.midMessage, true);
  driver.cancel();
  await stalled;
  await sleep();
  assertEquals([told.at(-1), driver.position], [0, { index: 1, offset: (3 << 20) + 1 }]);
});

Deno.test("a quiet source of whole messages keeps no large buffer", async () => {
  const reads = [[{ bytes: new Uint8Array(50_000) }]];
  const quiet = { readMessages: () => Promise.resolve(reads.pop() ?? new Promise(() => {})), cancel() {} };
  const { driver, told } = accounted(quiet, new SimpleStringSchema());
  await driver.read();
  driver.read();
  await sleep();
  assert(Math.max(...told) > 50_000 && told.at(-1)! < 100, `${told}`);
  driver.cancel();
});

Deno.test("a buffer that may not grow ends the stream at the message that needed it", async () => {
  const refusal = new Error("no room");
  const buffer = (capacity: number) => capacity > 1 << 20 ? Promise.reject(refusal) : Promise.resolve();
  const { driver } = accounted([`a\n${"x".repeat(3 << 20)}\n`], new SimpleStringSchema(), { buffer });
  assertEquals(await drain(new RecordStream(driver)), { records: ["a"], error: refusal });
  assertEquals(driver.position, { index: 1, offset: 2 });
});

Deno.test("a message that is only too heavy for the room that is left is not set aside", async () => {
  const lists = new JsonDeserializationSchema(Types.LIST(Types.STRING));
  const input = `["a"]\n${JSON.stringify(Array(1000).fill("text"))}\n`;
  const { driver } = accounted([input], lists, { room: () => 4000 }, { onError: "skip" });
  const { records, error } = await drain(new RecordStream(driver));
  assertEquals([records, error?.message, driver.position.index, driver.stats.rejected], [
    [["a"]],
    "no room",
    1,
    0,
  ]);
});
