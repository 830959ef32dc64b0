import { assert, assertEquals, assertStrictEquals, assertStringIncludes, assertThrows } from "@std/assert";
import {
  ByteArraySchema,
  decode,
  DeserializationStream,
  Framing,
  SimpleStringSchema,
  type StreamOptions,
} from "../../../mod.ts";
import { bytes, drain, sleep, source } from "../../support/streams.ts";
import { byReader, eventually, ints, slowly, testShells, untilNegative } from "./shells.ts";

const strings = new SimpleStringSchema();

testShells("an error says what, where and why", async (open) => {
  const { error } = await drain(open(source(['1\n\n"two"\n']).stream, ints));
  const { name, code, index, offset, line, path, context, message } = error!;
  assertEquals({ name, code, index, offset, line, path, context, message, bytes: error!.bytes }, {
    name: "DeserializationError",
    code: "invalid",
    index: 1,
    offset: 3,
    line: 3,
    path: "$",
    context: { index: 1, offset: 3, line: 3 },
    message: 'Cannot deserialize message 1 at line 3, byte 3: expected INT at $, got "two"',
    bytes: bytes('"two"'),
  });
});

testShells("onError: skip drops malformed, invalid and too large messages", async (open) => {
  const stream = open(source(['1\nx\n"2"\n123456\n3']).stream, ints, { onError: "skip", maxMessageBytes: 5 });
  assertEquals([await drain(stream), stream.stats.rejected], [{ records: [1, 3] }, 3]);
});

testShells("onError: a function is awaited, in the order of the input", async (open) => {
  const events: unknown[] = [];
  async function onError({ line }: { line?: number }) {
    await sleep();
    events.push(`line ${line}`);
  }
  for await (const n of open(source(["1\nx\ny\n2\nz\n"]).stream, ints, { onError })) events.push(n);
  assertEquals(events, [1, "line 2", "line 3", 2, "line 5"]);
});

testShells("onError: a function that fails ends the stream with its error", async (open) => {
  const failure = new Error("the queue is down");
  const throwing = () => {
    throw failure;
  };
  for (const onError of [throwing, () => Promise.reject(failure)]) {
    const input = source(["1\nx\n2\n"], "stay open");
    const stream = open(input.stream, ints, { onError });
    const { records, error } = await drain(slowly(stream));
    assertEquals([records, stream.stats.rejected], [[1], 0]);
    assertStrictEquals(error, failure);
    await eventually(() => input.cancelled);
  }
});

testShells("onError: it never sees what cannot be set aside", async (open) => {
  const cases: [string, Framing, string][] = [
    ["[1", Framing.lines(), "truncated"],
    ["event: error\ndata: busy\n\n", Framing.sse(), "remote"],
    ["[1 2]", Framing.json(), "malformed"],
    ["\x01\0\0\0\0", Framing.lengthPrefixed({ prefix: "grpc" }), "unsupported"],
  ];
  for (const [input, framing, code] of cases) {
    let calls = 0;
    const { error } = await drain(open(source([input]).stream, ints, { framing, onError: () => calls++ }));
    assertEquals([error?.code, calls], [code, 0]);
  }
});

testShells("maxMessageBytes: the default is 16 MiB, and the error names it", async (open) => {
  const full = new Uint8Array(16 * 1024 * 1024).fill(0x61);
  const { records, error } = await drain(open(source([full, "\n", full, "a"]).stream, strings));
  assertEquals([records.map((line) => line.length), error?.code], [[full.length], "too_large"]);
  assertStringIncludes(error!.message, "maxMessageBytes (16777216)");
  assertEquals(error!.bytes, full.slice(0, 1024));
});

testShells("emitEnd: the end element is the last record", async (open) => {
  const input = source(["1\n-1\n2\n"], "stay open");
  assertEquals(await drain(open(input.stream, untilNegative, { emitEnd: true })), { records: [1, -1] });
  await eventually(() => input.cancelled);
});

testShells("requireEnd: input that stops without its end is truncated", async (open) => {
  const marked = Framing.sse({ endMarker: "[DONE]" });
  const cases: [string, StreamOptions<number>, string?][] = [
    ["1\n", {}],
    ["1\n", { requireEnd: true }, "truncated"],
    ["1\n-1", { requireEnd: true }],
    ["1\n", { requireEnd: (n) => n === 1 }],
    ["1\n", { requireEnd: (n) => n === 2 }, "truncated"],
    ["1\n-1\n", { requireEnd: (n) => n === 2 }],
    ["data: 1\n\n", { framing: marked }, "truncated"],
    ["data: 1\n\n", { framing: marked, requireEnd: false }],
    ["data: 1\n\ndata: -1\n\n", { framing: marked }],
  ];
  for (const [input, options, code] of cases) {
    const stream = open(source([input]).stream, untilNegative, { ...options, onError: "skip" });
    const { records, error } = await drain(stream);
    assertEquals([records, error?.code], [[1], code], input);
    if (error) assertEquals([error.index, error.offset], [1, input.length]);
  }
});

testShells("idleTimeoutMs: silence is a timeout at the first unfinished message", async (open) => {
  const input = source(["1\n2\n3"], "stay open");
  const { records, error } = await drain(open(input.stream, ints, { idleTimeoutMs: 50, onError: "skip" }));
  assertEquals([records, error?.code, error?.index, error?.offset], [[1, 2], "timeout", 2, 4]);
  await eventually(() => input.cancelled);
});

testShells(
  "idleTimeoutMs: a slow reader or dead-letter function is not the source's silence",
  async (open) => {
    const stream = open(source(["1\n", "x\n", "2\n"]).stream, ints, {
      idleTimeoutMs: 20,
      onError: () => sleep(40),
    });
    await sleep(40);
    for await (const _ of stream) await sleep(40);
    assertEquals({ ...stream.stats }, { bytes: 6, messages: 3, records: 2, rejected: 1, skipped: 0 });
  },
);

testShells("idleTimeoutMs: a delay too long for a timer does not fire at once", async (open) => {
  for (const idleTimeoutMs of [2 ** 31, Infinity]) {
    const late = new ReadableStream({ start: (c) => sleep(10).then(() => c.close()) });
    assertEquals(await drain(open(late, ints, { idleTimeoutMs })), { records: [] });
  }
});

testShells("signal: an abort ends the stream with its reason, and cancels the source", async (open) => {
  const reason = new Error("stop");
  for (const when of ["before", "with records unread", "while waiting"]) {
    for (const readWith of [(s: ReadableStream<number>) => s.values(), byReader<number>]) {
      const stop = new AbortController();
      if (when === "before") stop.abort(reason);
      const input = source([when === "while waiting" ? "1\n" : "1\n2\n"], "stay open");
      const records = readWith(open(input.stream, ints, { signal: stop.signal, onError: "skip" }));
      if (when !== "before") await records.next();
      if (when === "with records unread") stop.abort(reason);
      const rest = drain(records);
      await sleep();
      stop.abort(reason);
      assertEquals<unknown>(await rest, { records: [], error: reason }, when);
      await eventually(() => input.cancelled);
    }
  }
});

testShells("signal: an abort cancels the source even when nothing is reading", async (open) => {
  const stop = new AbortController();
  const input = source(["1\n"], "stay open");
  open(input.stream, ints, { signal: stop.signal });
  stop.abort();
  await eventually(() => input.cancelled);
});

Deno.test("options that cannot work are a TypeError that names them", () => {
  const wrong = { onError: ["ignore", null], maxMessageBytes: [0, -1, NaN, "5"], idleTimeoutMs: [0, NaN] };
  for (const [name, values] of Object.entries(wrong)) {
    for (const value of values) {
      const input = source([]);
      assertThrows(() => decode(input.stream, ints, { [name]: value }), TypeError, name);
      assertThrows(() => new DeserializationStream(ints, { [name]: value }), TypeError, name);
      assert(input.cancelled);
    }
  }
});

Deno.test("a schema with no framing is a TypeError that lists the choices", () => {
  const { message } = assertThrows(() => new DeserializationStream(new ByteArraySchema()), TypeError);
  for (const name of Object.keys(Framing)) assertStringIncludes(message, `${name}()`);
});
