import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  AbstractDeserializationSchema,
  type Collector,
  decode,
  DeserializationError,
  type Frame,
  Framing,
  JsonDeserializationSchema,
  Types,
} from "../../../mod.ts";
import { LISTS } from "../../memory/heavy/lists.ts";
import { MessagePackDeserializationSchema } from "../../../src/formats/msgpack/mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import { FormatSchema } from "../../../src/schema/format_schema.ts";
import { Delivery } from "../../../src/stream/sink.ts";
import { iterableSource } from "../../../src/stream/source.ts";
import { charge, onThisScale } from "../../../src/weight.ts";
import { bytes, concat, hex, read } from "../../support/streams.ts";

const { GENERIC, INT, LIST, POJO, STRING } = Types;
const objects = (count: number) => `[${Array(count).fill("{}")}]`;
const untyped = new JsonDeserializationSchema(GENERIC);
const small = { maxDecodedBytes: 100_000, framing: Framing.messages(), setAside: true };
const outcomeOf = (
  { records, rejected }: Awaited<ReturnType<typeof read>>,
) => [records.length, rejected.map(({ code }) => code)];

for (const [format, listOf] of Object.entries(LISTS)) {
  const { schema, message } = listOf(STRING, "text");
  Deno.test(`${format}: a message past maxDecodedBytes costs only itself`, async () => {
    const { records, rejected } = await read([message(1), message(10_000), message(1)], schema, small);
    assertEquals([records.length, rejected.map(({ code, index }) => [code, index])], [2, [["too_large", 1]]]);
    assert(rejected[0].message.includes("maxDecodedBytes (100000)"));
    const raised = await read([message(10_000)], schema, { ...small, maxDecodedBytes: Infinity });
    assertEquals([raised.rejected, raised.error], [[], undefined]);
  });
}

Deno.test("each message starts from nothing", async () => {
  assertEquals(outcomeOf(await read(Array(20).fill(objects(1000)), untyped, small)), [20, []]);
});

const item = new JsonDeserializationSchema(POJO({ n: INT }));

Deno.test("fields that the type ignores weigh nothing", async () => {
  assertEquals(outcomeOf(await read([`{"a":${objects(50_000)},"n":1}`], item, small)), [1, []]);
  const packed = concat(hex("82 a161 dc c350"), new Uint8Array(50_000).fill(0x80), hex("a16e 01"));
  assertEquals(
    (await read([packed], new MessagePackDeserializationSchema(POJO({ n: INT })), small)).records,
    [{ n: 1 }],
  );
});

const items = new JsonDeserializationSchema(LIST(POJO({})));

Deno.test("a decoder that gives up and reruns is charged once", async () => {
  assertEquals(outcomeOf(await read([objects(1500).replace("]", ",1]")], items, small)), [0, ["invalid"]]);
  const watched = new JsonDeserializationSchema(GENERIC, { remoteError: () => false });
  assertEquals(outcomeOf(await read([objects(1000)], watched, small)), [1, []]);
});

Deno.test("a call outside a stream has the default limit, afresh each time", () => {
  const heavy = bytes(objects(1_000_000));
  assertThrows(() => untyped.deserialize(heavy), DeserializationError, "maxDecodedBytes (67108864)");
  assertEquals(untyped.deserialize(bytes("[{}]")), [{}]);
});

Deno.test("what a schema or a callback decodes in the middle of a message adds to that message", async () => {
  class Lines extends AbstractDeserializationSchema<unknown[]> {
    deserialize(message: Uint8Array): unknown[] {
      return new TextDecoder().decode(message).split("\n").map((line) => {
        try {
          return untyped.deserialize(bytes(line));
        } catch (error) {
          if ((error as DeserializationError).code !== "malformed") throw error;
        }
      });
    }
  }
  const lines = (line: string) => Array(4).fill(line).join("\n");
  const messages = [lines(objects(200)), lines(objects(1000)), lines(`${objects(1000)}x`)];
  assertEquals(outcomeOf(await read(messages, new Lines(), small)), [2, ["too_large"]]);

  const Decoding = Types.CHECKED(GENERIC, () => item.deserialize(bytes('{"n":1}')) !== null, "anything");
  const checked = new JsonDeserializationSchema(LIST(Decoding));
  assertEquals(outcomeOf(await read([objects(10), objects(5000)], checked, small)), [1, ["too_large"]]);
});

Deno.test("a step after an await charges its own message, whatever other streams did meanwhile", async () => {
  class Waiting extends FormatSchema<unknown> {
    protected decodeFrame(frame: Frame, out: Collector<unknown>): Promise<void> {
      const half = Number(frame.buffer.text(frame.start, frame.end));
      charge(half);
      return new Promise((done) => setTimeout(done)).then(onThisScale(() => out.collect(charge(half))));
    }
  }
  const streams = [["40000", "60000"], ["60000", "40000", "40000"]];
  const outcomes = await Promise.all(streams.map((messages) => read(messages, new Waiting(GENERIC), small)));
  assertEquals(outcomes.map(outcomeOf), [[1, ["too_large"]], [2, ["too_large"]]]);
});

Deno.test("heavy messages go to a reader, and to a sink, in small batches", async () => {
  const input = `${objects(20_000)}\n`.repeat(6);
  const batches = decode(bytes(input), untyped).batches();
  assertEquals(await Array.fromAsync(batches, (batch) => batch.length), [1, 1, 1, 1, 1, 1]);
  const sizes: number[] = [];
  const sink = (records: unknown[]) => sizes.push(records.length);
  await new Delivery(iterableSource([bytes(input)]), untyped, {
    sink,
    maxDecodedBytes: 8 << 20,
    batch: { maxWaitMs: Infinity },
  }).run();
  assertEquals(sizes, [2, 2, 2]);
});

Deno.test("a validator's issues count", async () => {
  const strings = new JsonDeserializationSchema(z.array(z.string()));
  const options = { ...small, maxDecodedBytes: 1 << 20 };
  const messages = [Array(5000).fill("a"), Array(5000).fill(1), [1]].map((each) => JSON.stringify(each));
  assertEquals(outcomeOf(await read(messages, strings, options)), [1, ["too_large", "invalid"]]);
  const inside = new JsonDeserializationSchema(Types.NULLABLE(z.array(z.string())));
  assertEquals(outcomeOf(await read(messages, inside, options)), [1, ["too_large", "invalid"]]);
});

Deno.test("the holes of a sparse array count", () => {
  const sparse = new TypeInformationSerializationSchema(GENERIC);
  assertEquals((sparse.deserialize(sparse.serialize(new Array(1e6))) as []).length, 1e6);
  assertThrows(
    () => sparse.deserialize(sparse.serialize(new Array(1e9))),
    DeserializationError,
    "maxDecodedBytes",
  );
});

Deno.test("maxDecodedBytes must be above zero", async () => {
  await assertRejects(
    async () => await Array.fromAsync(decode([], untyped, { maxDecodedBytes: 0 })),
    TypeError,
    "maxDecodedBytes",
  );
});
