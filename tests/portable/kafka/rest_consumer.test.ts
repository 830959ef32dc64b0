import { assertEquals, assertRejects } from "@std/assert";
import { DeserializationError, JsonDeserializationSchema, Types } from "@decant/streams";
import { consumeKafkaRest, KafkaRecordDeserializationSchema } from "@decant/streams/kafka";

const END = -1;
const schema = KafkaRecordDeserializationSchema.valueOnly(
  new JsonDeserializationSchema(Types.INT, { isEndOfStream: (n) => n === END }),
);

/** A proxy as Confluent's behaves: an instance moves past all that it sends, and commits that unless told not to. */
function proxyOf(...partitions: unknown[][]) {
  const committed = partitions.map(() => 0);
  const instances = new Map<string, { positions: number[]; autoCommit: boolean }>();
  const proxy = { committed, instances, cutNextPoll: false, fetch };

  function answer(url: string, { method, body, headers }: RequestInit): Response {
    if (new Headers(headers).get("authorization") !== "key") {
      return Response.json({ error_code: 40101 }, { status: 401 });
    }
    const [, id, action] = /^https:\/\/proxy\.invalid\/consumers\/a%20group(?:\/instances\/([^/]+))?\/?(.*)$/
      .exec(url)!;
    const sent = body && JSON.parse(body as string);
    if (!id) {
      const instance_id = crypto.randomUUID();
      instances.set(instance_id, {
        positions: [...committed],
        autoCommit: sent["auto.commit.enable"] !== "false",
      });
      return Response.json({ instance_id, base_uri: "http://internal.invalid" });
    }
    const { positions, autoCommit } = instances.get(id)!;
    if (method === "DELETE") instances.delete(id);
    if (action === "offsets") {
      for (const { partition, offset } of sent.offsets) committed[partition] = offset + 1;
    }
    if (action !== "records") return new Response(null, { status: 204 });
    const records = partitions.flatMap((values, partition) =>
      values.slice(positions[partition], positions[partition] + 2)
        .map((value) => ({
          topic: "t",
          partition,
          offset: positions[partition]++,
          key: null,
          value: btoa(`${value}`),
        }))
    );
    if (autoCommit) committed.splice(0, Infinity, ...positions);
    const text = JSON.stringify(records);
    const isCut = proxy.cutNextPoll;
    proxy.cutNextPoll = false;
    return new Response(isCut ? text.slice(0, text.indexOf("}") + 5) : text);
  }
  function fetch(url: string, init: RequestInit): Promise<Response> {
    return Promise.resolve(answer(url, init));
  }
  return proxy;
}

function consume({ fetch }: ReturnType<typeof proxyOf>, sink: (records: number[]) => unknown, options = {}) {
  const place = {
    url: "https://proxy.invalid/",
    group: "a group",
    topics: ["t"],
    headers: { authorization: "key" },
  };
  return consumeKafkaRest(schema, { ...place, fetch, sink, ...options });
}

Deno.test("REST consumer: after a cut poll, a failing sink and a bad record, each record is saved once", async () => {
  const proxy = proxyOf([0, 1, 2, "{", 4], [10, 11, 12, 13, 14, END, 16]);
  const saved: number[] = [];
  const save = (records: number[]) => saved.push(...records);
  proxy.cutNextPoll = true;
  assertEquals((await assertRejects(() => consume(proxy, save), DeserializationError)).code, "truncated");
  assertEquals([saved, proxy.committed], [[0], [1, 0]]);
  await assertRejects(() => consume(proxy, () => Promise.reject(new Error("full"))), Error, "full");
  assertEquals(proxy.committed, [1, 0]);
  await assertRejects(() => consume(proxy, save), DeserializationError, "offset 3");
  assertEquals(proxy.committed, [3, 2]);
  await consume(proxy, save, { onError: "skip" });
  assertEquals(saved.sort((a, b) => a - b), [0, 1, 2, 4, 10, 11, 12, 13, 14]);
  assertEquals([proxy.committed, proxy.instances.size], [[5, 6], 0]);
});

Deno.test("REST consumer: a signal stops it cleanly, with what was saved committed", async () => {
  const proxy = proxyOf([0, 1, 2, 3, 4]);
  const stop = new AbortController();
  await consume(proxy, () => stop.abort(), { signal: stop.signal });
  assertEquals([proxy.committed, proxy.instances.size], [[2], 0]);
});

Deno.test("REST consumer: a refusal or silence is an error", async () => {
  const fetch = (_: string, { signal }: RequestInit) => new Promise((_, reject) => signal!.onabort = reject);
  for (
    const [options, code] of [[{ headers: {} }, "remote"], [{ fetch, idleTimeoutMs: 10 }, "timeout"]] as const
  ) {
    assertEquals(
      (await assertRejects(() => consume(proxyOf(), () => {}, options), DeserializationError)).code,
      code,
    );
  }
});
