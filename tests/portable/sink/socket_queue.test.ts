import { assertEquals } from "@std/assert";
import { SocketQueue } from "../../../adapters/socket/queue.ts";
import { Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { Delivery, type Progress } from "../../../src/stream/sink.ts";

const schema = new JsonDeserializationSchema(Types.INT);
const OVERFLOW = new Error("overflow");

function open(settings = {}, options = {}) {
  const queue = new SocketQueue({ maxQueuedBytes: 1000, overflow: () => OVERFLOW, ...settings });
  const batches: number[][] = [];
  const acks: Progress[] = [];
  let onAck = () => {};
  const delivery = new Delivery("framing" in options ? queue.asBytes() : queue, schema, {
    sink: (records) => batches.push(records),
    onProgress: (progress) => (acks.push(progress), onAck()),
    batch: { maxWaitMs: 0 },
    ...options,
  });
  return { queue, delivery, batches, acks, nextAck: () => new Promise<void>((resolve) => onAck = resolve) };
}

Deno.test("a backlog is one batch, and the socket's error comes after it", async () => {
  const { queue, delivery, batches } = open();
  for (const frame of ["1", Uint8Array.of(0x32).buffer, "3"]) queue.push(frame);
  queue.end("cut");
  const { resumeAt, failure } = await delivery.run();
  assertEquals([batches, resumeAt, failure], [[[1, 2, 3]], { index: 3, offset: 3 }, { error: "cut" }]);
});

Deno.test("a queue that is full, or not admitted, takes no later frame and keeps the earlier ones", async () => {
  const large = "2".padEnd(2000);
  for (const settings of [{}, { maxQueuedBytes: Infinity, admit: (bytes) => bytes < 1000 }]) {
    const { queue, delivery, batches } = open(settings);
    assertEquals(["1", large, "3"].map((frame) => queue.push(frame)), [true, false, false]);
    assertEquals([(await delivery.run()).failure?.error, batches, queue.bytes], [OVERFLOW, [[1]], 0]);
  }
  assertEquals(open().queue.push(large), true);
});

Deno.test("empty frames fill a queue too", () => {
  const { queue } = open();
  assertEquals(Array.from({ length: 100 }, () => queue.push("")).at(-1), false);
});

Deno.test("frames that give no record are acknowledged", async () => {
  const { queue, delivery, acks, nextAck } = open({}, { onError: "skip" });
  const outcome = delivery.run();
  for (const frame of [" ", "bad", "7"]) await (queue.push(frame), nextAck());
  queue.end();
  await outcome;
  assertEquals(acks, [
    { accepted: 0, rejected: 0, resumeAt: { index: 1, offset: 1 } },
    { accepted: 0, rejected: 1, resumeAt: { index: 2, offset: 4 } },
    { accepted: 1, rejected: 1, resumeAt: { index: 3, offset: 5 } },
  ]);
});

Deno.test("with a framing, a frame may hold several lines or part of one", async () => {
  const { queue, delivery, batches, acks, nextAck } = open({}, { framing: Framing.lines() });
  const outcome = delivery.run();
  for (const frame of ["1\n2\n3", "4\n", "\n"]) await (queue.push(frame), nextAck());
  queue.end();
  await outcome;
  assertEquals([batches, acks.map(({ resumeAt }) => resumeAt.offset)], [[[1, 2], [34]], [4, 7, 8]]);
});

Deno.test("a gated queue serves one delivery turn by turn, from where an earlier one stopped", async () => {
  const from = { accepted: 10, rejected: 2, resumeAt: { index: 12, offset: 100 } };
  const { queue, delivery, batches, acks } = open({ gated: true }, { from, batch: { maxWaitMs: Infinity } });
  delivery.run();
  for (const frame of ["1", "2", "3"]) queue.push(frame);
  await new Promise((resolve) => setTimeout(resolve));
  assertEquals(queue.length, 3);

  await queue.drain(() => queue.length > 1);
  assertEquals([await delivery.settle(), batches], [undefined, [[1, 2]]]);
  assertEquals(acks, [{ accepted: 12, rejected: 2, resumeAt: { index: 14, offset: 102 } }]);

  queue.push("bad");
  await queue.drain();
  const outcome = await delivery.settle();
  assertEquals([outcome?.accepted, outcome?.resumeAt.index, outcome?.failure?.error.code], [
    13,
    15,
    "malformed",
  ]);
  assertEquals(queue.push("5"), false);
});
