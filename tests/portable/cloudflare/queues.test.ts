import { assert, assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import {
  type DeserializationError,
  Row,
  RowKind,
  Tuple2,
  type TypeInformation,
  type TypeLike,
  Types,
} from "@decant/streams";
import { queueConsumer, type QueueConsumerOptions, queueSink } from "@decant/streams/cloudflare";
import * as fc from "fast-check";
import { z } from "zod";
import { bytes, sleep, text } from "../../support/streams.ts";
import { sampledTypes } from "../json/samples.ts";
import { deliver, MemoryQueue } from "./memory_bindings.ts";

const Numbered = Types.POJO({ n: Types.INT });

async function consume<T>(
  type: TypeLike<T>,
  bodies: unknown[],
  options: Partial<QueueConsumerOptions<T>> = {},
) {
  const records: T[] = [];
  const failures: DeserializationError[] = [];
  const consumer = queueConsumer(type, {
    sink: (batch) => records.push(...batch),
    onFailure: (error) => failures.push(error as DeserializationError),
    ...options,
  });
  return { fates: await deliver(consumer, bodies), records, failures };
}

async function roundTrip<T>(type: TypeLike<T>, sent: T[], options = {}): Promise<T[]> {
  const queue = new MemoryQueue();
  await queueSink(type, queue, options)(sent);
  const { records, failures } = await consume(type, queue.bodies, options);
  assertEquals(failures, []);
  return records;
}

const assertExact = async <T>(type: TypeLike<T>, sent: T[], options = {}) =>
  assertEquals(await roundTrip(type, sent, options), sent, String(type));

Deno.test("records of random types come back exactly, in both encodings", async () => {
  for (const { type, samples } of await sampledTypes(60)) {
    const values = (await fc.sample(samples, { seed: 5, numRuns: 10 })).map(([, value]) => value);
    await assertExact(type, values);
    await assertExact(Types.TUPLE(type, Types.GENERIC), values.map((value) => new Tuple2(value, 1n)));
  }
});

Deno.test("what JSON would bend comes back exactly", async () => {
  await assertExact(Types.LONG, [2n ** 63n - 1n, 0n]);
  await assertExact(Types.DOUBLE, [NaN, -0, -Infinity, 1e300, 5e-324]);
  await assertExact(Types.FLOAT, [0.1, Math.fround(0.1)]);
  await assertExact(Types.STRING, ["", " ", "a\nb\r", "\ufeff", "\u2028😀", "\ud800"]);
  await assertExact(Types.CHAR, ["\udc00"]);
  await assertExact(Types.BIG_DEC, ["1.500", "-0.001"]);
  await assertExact(Types.NULLABLE(Types.INT), [null, 1, null]);
  await assertExact(Types.LIST(Types.INT), [[], [1, 2]]);
  await assertExact(Types.DATE, [new Date(8.64e15), new Date(-1)]);
  await assertExact(Types.EPOCH("s"), [
    new Temporal.Instant(1_800_000_000_000_000_001n),
    new Temporal.Instant(0n),
  ]);
  await assertExact(Types.ROW_NAMED({ id: Types.LONG }), [
    Object.assign(new Row<{ id: bigint }>([1n], ["id"]), { kind: RowKind.DELETE }),
  ]);
  await assertExact(Types.GENERIC, [
    null,
    undefined,
    5n,
    "\ud800",
    new Map([[1, new Set([new Date(0)])]]),
    new Tuple2(Uint8Array.of(1), Temporal.PlainDate.from("2027-01-15")),
  ]);
});

class Pet {
  name = "";
}
class Dog extends Pet {
  tricks = 0;
}
class Note {
  readonly about: unknown;
  constructor(about: unknown) {
    this.about = about;
  }
}

Deno.test("instances keep their class, their subclass and their frost", async () => {
  const subclasses = { "zoo.Dog": Types.POJO(Dog) };
  const pets = [new Pet(), Object.assign(new Dog(), { name: "Rex", tricks: 3 })];
  await assertExact(Types.POJO(Pet, { name: Types.STRING }, { subclasses }), pets);

  const type = Types.CASE_CLASS(Note, { about: Types.GENERIC });
  const [note] = await roundTrip(type, [new Note(pets)], { classes: { Pet, Dog } });
  assertEquals([note, Object.isFrozen(note)], [new Note(pets), true]);
  await assertRejects(() => roundTrip(type, [new Note(pets)]), TypeError, '"classes"');
});

Deno.test("a recursive type is carried", async () => {
  type Tree = { children: Tree[] };
  const Tree: TypeInformation<Tree> = Types.POJO({ children: Types.LIST(Types.LAZY(() => Tree)) });
  await assertExact(Tree, [{ children: [{ children: [] }] }]);
});

Deno.test("a Standard Schema's result is not transformed again", async () => {
  await assertExact(z.object({ at: z.string().transform((at) => new Date(at)) }), [{ at: new Date(7) }]);
});

Deno.test("validators in fields, options, renamed fields and kept ones come back exactly", async () => {
  const doubled = z.number().transform((n) => n * 2);
  await assertExact(Types.POJO({ n: doubled }), [{ n: 4 }]);
  await assertExact(Types.POJO({ at: Types.ANY_OF(Types.STRING, Types.LONG, Types.BYTES) }), [
    { at: "AQ==" },
    { at: 1n },
    { at: Uint8Array.of(1) },
  ]);
  await assertExact(Types.POJO({ userId: Types.NAMED("user_id", Types.LONG) }), [{ userId: 7n }]);
  await assertExact(Types.POJO({ n: Types.INT }, { rest: "keep" }), [{ n: 1, at: new Date(7), id: 1n }]);
});

Deno.test("stored messages of version 1 open, and are what is written", async () => {
  class Order {
    id = 0n;
    extra: unknown = null;
  }
  const stored: [TypeLike<unknown>, unknown[], string][] = [
    [
      Types.TUPLE(Types.LONG, Types.STRING),
      [new Tuple2(1n, "a"), new Tuple2(2n, "b")],
      'decant/1 json\n[1,"a"]\n[2,"b"]',
    ],
    [
      Types.POJO(Order, { id: Types.LONG, extra: Types.GENERIC }),
      [Object.assign(new Order(), { id: 7n, extra: true })],
      'decant/1 generic\nv1:[["Class",1],[2,3,4,5,6],"$","id",["BigInt","7"],"extra",true]',
    ],
  ];
  for (const [type, records, body] of stored) {
    assertEquals((await consume(type, [body])).records, records);
    const queue = new MemoryQueue();
    await queueSink(type, queue)(records);
    assertEquals(queue.bodies, [body]);
  }
});

Deno.test("messages outlive a change of the type that changes the encoding", async () => {
  const later = Types.POJO({ n: Types.INT, extra: Types.OPTIONAL(Types.GENERIC) });
  const queue = new MemoryQueue();
  await queueSink(Numbered, queue)([{ n: 1 }]);
  await queueSink(later, queue)([{ n: 2 }]);
  for (const type of [Numbered, later]) {
    assertEquals((await consume(type, queue.bodies)).records, [{ n: 1 }, { n: 2 }]);
  }
});

Deno.test("no message or call passes a limit, and order holds", () => {
  const strings = fc.tuple(fc.constantFrom("a", "é", "€", "\0"), fc.nat(21_000)).map(([c, n]) => c.repeat(n));
  const cases = fc.asyncProperty(fc.array(strings, { size: "medium" }), fc.nat(5), async (sent, most) => {
    const queue = new MemoryQueue();
    await queueSink(Types.STRING, queue, { maxRecordsPerMessage: most || undefined })(sent);
    for (const call of queue.calls) {
      const sizes = call.map((body) => bytes(body).length + 100);
      assert(call.length > 0 && Math.max(...sizes) <= 128_000 && sizes.reduce((a, b) => a + b) <= 256_000);
    }
    assert(queue.bodies.every((body) => !most || body.split("\n").length - 1 <= most));
    assertEquals((await consume(Types.STRING, queue.bodies)).records, sent);
  });
  return fc.assert(cases, { seed: 3, numRuns: 15 });
});

Deno.test("records share a message, and a call holds 100 messages", async () => {
  const records = Array.from({ length: 250 }, (_, n) => ({ n }));
  for (const [maxRecordsPerMessage, sizes] of [[undefined, [1]], [1, [100, 100, 50]]] as const) {
    const queue = new MemoryQueue();
    await queueSink(Numbered, queue, { maxRecordsPerMessage })(records);
    assertEquals(queue.calls.map((call) => call.length), [...sizes]);
  }
});

Deno.test("a record too large for a message fails its whole batch, or goes to onTooLarge", async () => {
  const sent = ["a", "€".repeat(43_000), "b"];
  const queue = new MemoryQueue();
  await assertRejects(() => queueSink(Types.STRING, queue)(sent), RangeError, "onTooLarge");
  const down = () => Promise.reject(new Error("down"));
  await assertRejects(() => queueSink(Types.STRING, queue, { onTooLarge: down })(sent), Error, "down");
  assertEquals(queue.calls, []);

  const large: unknown[] = [];
  await queueSink(Types.STRING, queue, { onTooLarge: (record, c: string) => large.push(record, c) })(
    sent,
    "c",
  );
  assertEquals([(await consume(Types.STRING, queue.bodies)).records, large], [["a", "b"], [sent[1], "c"]]);
});

Deno.test("mistakes of the program are named", async () => {
  await assertRejects(() => queueSink(Numbered, new MemoryQueue())([{ n: 0.5 }]), TypeError, "$.n");
  await assertRejects(
    () => queueSink(Numbered, "QEUE")([], { env: {} }),
    TypeError,
    "env.QEUE",
  );
  assertThrows(() => queueConsumer(Numbered, {} as never), TypeError, "sink");
  assertThrows(() => queueConsumer(Numbered, { sink() {}, retryDelaySeconds: -1 }), TypeError, "retryDelay");
});

const GOOD = 'decant/1 json\n{"n":1}';
const PARTLY_BAD = 'decant/1 json\n{"n":2}\n{"n":"x"}\n{"n":3}';
const LATER = 'decant/2 json\n{"n":4}';

Deno.test("by default a message with a bad record is retried whole, and its neighbours are not", async () => {
  const { fates, records, failures } = await consume(Numbered, [PARTLY_BAD, GOOD, { n: 5 }, LATER, GOOD]);
  assertEquals([fates, records], [[10, "ack", 10, 10, "ack"], [{ n: 1 }, { n: 1 }]]);
  assertEquals(failures.map(({ code }) => code), ["invalid", "malformed", "unsupported"]);
  assertStringIncludes(failures[2].message, "decant/2");
});

Deno.test("onError takes bad records and foreign messages, but never a later version", async () => {
  const setAside: unknown[] = [];
  const bodies = [PARTLY_BAD, "hello", LATER];
  const handled = await consume(Numbered, bodies, {
    onError: (error, { message }) => setAside.push([message.id, text(error.bytes)]),
  });
  assertEquals(setAside, [["m0", '{"n":"x"}'], ["m1", "hello"]]);
  for (const { fates, records } of [handled, await consume(Numbered, bodies, { onError: "skip" })]) {
    assertEquals([fates, records], [["ack", "ack", 10], [{ n: 2 }, { n: 3 }]]);
  }
  const failing = await consume(Numbered, bodies, { onError: () => Promise.reject(new Error("down")) });
  assertEquals([failing.fates, failing.records], [[10, 10, 10], []]);
});

Deno.test("onFailure is awaited, and its own failure does not stop the batch", async () => {
  const heard: string[] = [];
  const { error } = console;
  console.error = (_, logged) => heard.push(logged.errors[1].message);
  const { fates } = await consume(Numbered, [LATER, GOOD], {
    async onFailure(_, { message }) {
      await sleep(1);
      heard.push(message.id);
      throw new Error("the alert is down");
    },
  }).finally(() => console.error = error);
  assertEquals([fates, heard], [[10, "ack"], ["m0", "the alert is down"]]);
});

Deno.test("retries back off, within what Queues takes", async () => {
  const delay = async (attempts: number, retryDelaySeconds?: number | ((attempts: number) => number)) => {
    const sink = () => Promise.reject(new Error("down"));
    return (await deliver(
      queueConsumer(Numbered, { sink, retryDelaySeconds, onFailure() {} }),
      [GOOD],
      attempts,
    ))[0];
  };
  assertEquals([await delay(2), await delay(100), await delay(1, 0.5)], [20, 3600, 1]);
  assertEquals(await delay(9, (attempts) => 10 ** attempts), 86_400);
});
