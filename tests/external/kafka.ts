// kafkajs over a real connection, to librdkafka's mock broker. Needs `kcat` (on Debian: apt-get install kcat).
import { assertEquals, assertInstanceOf } from "@std/assert";
import kafkajs from "kafkajs";
import { DeserializationError, JsonDeserializationSchema, SimpleStringSchema, Types } from "@decant/streams";
import {
  type KafkaEntry,
  kafkaJsHandler,
  type KafkaJsRunConfig,
  KafkaRecordDeserializationSchema,
} from "@decant/streams/kafka";
import { sleep, text } from "../support/streams.ts";

const TOPIC = "orders";
const GROUP = "decant";
const PARTITIONS = [0, 1];
const RECORDS_EACH = 500;
const POISON = { partition: 1, offset: 250 };
const TOMBSTONE = { partition: 0, offset: 100 };
const SESSION_MS = 4000;
const TIME_LIMIT_MS = 90_000;

type Order = KafkaEntry<string, { id: bigint }>;
const schema = KafkaRecordDeserializationSchema.keyValue(
  new SimpleStringSchema(),
  new JsonDeserializationSchema(Types.POJO({ id: Types.LONG })),
);
const idAt = (partition: number, offset: number) => 2n ** 60n + BigInt(partition * RECORDS_EACH + offset);

/** The broker lives while kcat's input is open. */
async function startBroker() {
  const args = ["-P", "-b", "127.0.0.1", "-t", "keep", "-X", "test.mock.num.brokers=1"];
  const kcat = new Deno.Command("kcat", {
    args,
    stdin: "piped",
    stderr: "piped",
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  }).spawn();
  let log = "";
  for await (const chunk of kcat.stderr.values({ preventCancel: true })) {
    const address = /127\.0\.0\.1:\d+(?=\s)/.exec(log += text(chunk))?.[0];
    if (!address) continue;
    return {
      address,
      async [Symbol.asyncDispose]() {
        await kcat.stdin.close();
        await kcat.output();
      },
    };
  }
  throw new Error(`kcat started no broker: ${log}`);
}

async function produce(kafka: kafkajs.Kafka): Promise<void> {
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  for (const partition of PARTITIONS) {
    const messages = Array.from({ length: RECORDS_EACH }, (_, offset) => {
      const is = (place: typeof POISON) => place.partition === partition && place.offset === offset;
      const value = is(TOMBSTONE) ? null : is(POISON) ? '{"id":' : `{"id":${idAt(partition, offset)}}`;
      return { partition, key: `key ${offset}`, value, headers: { sender: "test" } };
    });
    await producer.send({ topic: TOPIC, messages });
  }
  await producer.disconnect();
}

/** Joins the group and runs the handler, until it calls `stop` or fails. Returns the failure. */
async function consume(kafka: kafkajs.Kafka, handlerFor: (stop: () => void) => KafkaJsRunConfig) {
  const consumer = kafka.consumer({
    groupId: GROUP,
    sessionTimeout: SESSION_MS,
    heartbeatInterval: 500,
    maxWaitTimeInMs: 100,
    maxBytesPerPartition: 1,
    retry: { retries: 1, initialRetryTime: 10, restartOnFailure: () => Promise.resolve(false) },
  });
  const stopped = Promise.withResolvers<unknown>();
  consumer.on(consumer.events.CRASH, ({ payload: { error } }) => stopped.resolve(error.cause ?? error));
  await consumer.connect();
  await consumer.subscribe({ topic: TOPIC, fromBeginning: true });
  await consumer.run(handlerFor(() => stopped.resolve(undefined)));
  return await stopped.promise.finally(() => consumer.disconnect());
}

const clientOf = ({ address }: { address: string }) =>
  new kafkajs.Kafka({ brokers: [address], logLevel: kafkajs.logLevel.NOTHING });

Deno.test("the end of the stream commits nothing after it, and a slow sink keeps its place in the group", async () => {
  await using broker = await startBroker();
  const kafka = clientOf(broker);
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  for (const values of [[0, 1, 2, 3, 4], [5, 6]]) {
    await producer.send({
      topic: TOPIC,
      messages: values.map((value) => ({ partition: 0, value: `${value}` })),
    });
  }
  await producer.disconnect();

  const saved: number[] = [];
  const until = (end: number, sinkMs: number) =>
    consume(kafka, (onEnd) => {
      const numbers = new JsonDeserializationSchema(Types.INT, { isEndOfStream: (n) => n === end });
      const sink = (records: number[]) => sleep(sinkMs).then(() => saved.push(...records));
      return kafkaJsHandler(KafkaRecordDeserializationSchema.valueOnly(numbers), { sink, onEnd });
    });
  assertEquals([await until(2, 2 * SESSION_MS), saved], [undefined, [0, 1]]);
  assertEquals([await until(6, 0), saved], [undefined, [0, 1, 3, 4, 5]]);
});

Deno.test("kafkajs stops at a poison record, and resumes from the committed offsets with nothing lost", async () => {
  await using broker = await startBroker();
  const kafka = clientOf(broker);
  await produce(kafka);

  const saved: Order[] = [];
  let calls = 0;
  const sinkUntil = (stop: () => void) => (orders: Order[]) => {
    if (++calls === 1) throw new Error("the sink fails once");
    if (saved.push(...orders) >= PARTITIONS.length * RECORDS_EACH - 1) stop();
  };
  let error;
  for (let i = 0; i < 2 && !(error instanceof DeserializationError); i++) {
    error = await consume(kafka, (stop) => kafkaJsHandler(schema, { sink: sinkUntil(stop) }));
  }
  assertInstanceOf(error, DeserializationError);
  assertEquals({ partition: error.context?.partition, offset: error.offset }, POISON);
  assertEquals(saved.filter((order) => order.partition === POISON.partition).length, POISON.offset);

  const deadLetters: unknown[] = [];
  const onError = (error: DeserializationError) => deadLetters.push([error.offset, text(error.bytes)]);
  assertEquals(
    await consume(kafka, (stop) => kafkaJsHandler(schema, { sink: sinkUntil(stop), onError })),
    undefined,
  );
  assertEquals(deadLetters, [[POISON.offset, '{"id":']]);

  for (const partition of PARTITIONS) {
    const offsets = [...Array(RECORDS_EACH).keys()].filter((offset) =>
      partition !== POISON.partition || offset !== POISON.offset
    );
    assertEquals(
      saved.filter((order) => order.partition === partition)
        .map(({ offset, key, value, headers }) => [offset, key, value?.id, text(headers[0].value!)]),
      offsets.map((offset) => {
        const isTombstone = partition === TOMBSTONE.partition && offset === TOMBSTONE.offset;
        return [offset, `key ${offset}`, isTombstone ? undefined : idAt(partition, offset), "test"];
      }),
    );
  }
});
