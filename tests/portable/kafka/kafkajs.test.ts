// The handler against kafkajs's rules for a batch. tests/external/kafka.ts has the real client.
import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { JsonDeserializationSchema, Types } from "@decant/streams";
import { kafkaJsHandler, KafkaRecordDeserializationSchema } from "@decant/streams/kafka";
import { sleep } from "../../support/streams.ts";

const END = -1;
const schema = KafkaRecordDeserializationSchema.valueOnly(
  new JsonDeserializationSchema(Types.INT, { isEndOfStream: (n) => n === END }),
);

/** One partition's batch from offset 10, and what the handler did with it. */
function fetched(values: unknown[], overrides = {}) {
  const state = { next: undefined as number | undefined, paused: false, beats: 0 };
  const messages = values.map((value, i) => ({
    offset: `${10 + i}`,
    value: value === null ? null : `${value}`,
  }));
  return Object.assign(state, {
    payload: {
      batch: { topic: "t", partition: 0, messages },
      resolveOffset: (offset: string) => void (state.next = Number(offset) + 1),
      heartbeat: () => Promise.resolve(void state.beats++),
      pause: () => state.paused = true,
      isRunning: () => true,
      isStale: () => false,
      ...overrides,
    },
  });
}

function saving(sink: (records: number[]) => unknown = () => {}) {
  const seen = { saved: [] as number[], ends: 0 };
  const config = kafkaJsHandler(schema, {
    sink: async (records) => (await sink(records), seen.saved.push(...records)),
    onEnd: () => seen.ends++,
  });
  return Object.assign(seen, config);
}
const many = Array.from({ length: 1000 }, (_, i) => i);

Deno.test("kafkajs: the end of the stream resolves nothing after it, in any partition", async () => {
  const handler = saving();
  const [first, second] = [fetched([0, null, 1, END, 4]), fetched([5, 6])];
  await handler.eachBatch(first.payload);
  await handler.eachBatch(second.payload);
  assertEquals([handler.saved, handler.ends, handler.eachBatchAutoResolve], [[0, 1], 1, false]);
  assertEquals([first.next, first.paused, second.next, second.paused], [14, true, 10, true]);
});

Deno.test("kafkajs: a bad record or a failing sink resolves only what was saved", async () => {
  const poisoned = fetched([0, 1, "{", 3]);
  await assertRejects(() => saving().eachBatch(poisoned.payload), Error, "offset 12");
  assertEquals(poisoned.next, 12);

  const failing = saving((records) => records.includes(999) && Promise.reject(new Error("full")));
  const batch = fetched([...many, END]);
  await assertRejects(() => failing.eachBatch(batch.payload), Error, "full");
  assert(failing.saved.length > 0);
  assertEquals([batch.next, batch.paused, failing.ends], [10 + failing.saved.length, false, 0]);
});

Deno.test("kafkajs: heartbeats go on while the sink works, and a lost group stops the batch", async () => {
  const batch = fetched([0]);
  await saving(async () => {
    for (let i = 0; batch.beats === 0 && i < 100; i++) await sleep(50);
    assert(batch.beats > 0);
  }).eachBatch(batch.payload);

  const heartbeat = () => Promise.reject(new Error("rebalancing"));
  for (const values of [many, [0, END]]) {
    const [handler, lost] = [saving(), fetched(values, { heartbeat })];
    await assertRejects(() => handler.eachBatch(lost.payload), Error, "rebalancing");
    assertEquals([lost.next, handler.ends], values === many ? [10 + handler.saved.length, 0] : [12, 1]);
  }
});

Deno.test("kafkajs: a stop leaves the rest unresolved, and a seek is not undone", async () => {
  const handler = saving();
  const stopping = fetched(many, { isRunning: () => handler.saved.length === 0 });
  await handler.eachBatch(stopping.payload);
  assert(handler.saved.length < many.length);
  assertEquals(stopping.next, 10 + handler.saved.length);
  const sought = fetched(many, { isStale: () => true });
  await saving().eachBatch(sought.payload);
  assertEquals(sought.next, undefined);
  assertThrows(
    () => kafkaJsHandler(schema, { sink() {}, onError: "ignore" as "skip" }),
    TypeError,
    "onError",
  );
});
