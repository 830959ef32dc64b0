import { assert, assertEquals, assertThrows } from "@std/assert";
import { Framing, SimpleStringSchema } from "@decant/streams";
import { durableIngest } from "@decant/streams/cloudflare";
import { Route } from "../hono/client.ts";
import { serveOnWorkerd } from "../support/runtimes.ts";
import { bytes, sleep, text } from "../support/streams.ts";
import { notesOf } from "./notes.ts";

const END = '{"n":-1}';
/** Each is 7 bytes, up to 9. */
const frames = (from: number, to: number) => range(from, to).map((n) => `{"n":${n}}`);
const range = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + i);

Deno.test("durableIngest in a real Durable Object", async (t) => {
  await using worker = await serveOnWorkerd(new URL("durable_worker.ts", import.meta.url), {
    config: {
      env: { INGEST: { type: "durable-object", worker: "worker", exportName: "Ingest" } },
      exports: { Ingest: { type: "durable-object", storage: "sqlite" } },
    },
  });
  const notes = (topic: string, count = 0) => notesOf(worker.url, topic, (all) => all.length >= count);
  const inspect = async (name: string, attachment?: unknown) =>
    (await fetch(worker.url + name, { method: "POST", body: JSON.stringify(attachment) })).json() as Promise<
      { life: string; attachment: unknown }
    >;
  const evict = (name: string) =>
    worker.miniflare!.unsafeEvictDurableObject("worker", "Ingest", { name, webSockets: "hibernate" });

  async function connect(name: string, headers: Record<string, string> = {}) {
    const socket = new WebSocket(worker.url.replace("http", "ws") + name, { headers });
    const acks: { accepted: number; rejected: number }[] = [];
    const replies: unknown[] = [];
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? acks.push(JSON.parse(data)) : replies.push(JSON.parse(text(data)));
    const closed = new Promise<CloseEvent>((resolve) => socket.onclose = resolve)
      .then(({ code, reason }) => [code, reason && JSON.parse(reason)]);
    await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
    const send = (...all: (string | Uint8Array)[]) => all.forEach((frame) => socket.send(frame.slice()));
    async function acknowledged(count: number): Promise<void> {
      for (
        let waits = 0;
        !acks.some((ack) => ack.accepted + ack.rejected >= count);
        waits++, await sleep(10)
      ) {
        assert(waits < 3000, `the acks stopped at ${JSON.stringify(acks)}`);
      }
    }
    return { socket, acks, replies, closed, send, acknowledged };
  }

  await t.step("the position survives eviction, and the schema is opened once a waking", async () => {
    const { send, acknowledged, closed } = await connect("evicted");
    const lives = new Set();
    for (const round of [0, 1, 2]) {
      send(...frames(round * 3, round * 3 + 3), "bad");
      await acknowledged(round * 5 + 4);
      send("bad");
      await acknowledged(round * 5 + 5);
      lives.add((await inspect("evicted")).life);
      await evict("evicted");
    }
    assertEquals([lives.size, (await notes("opened")).length], [3, 3]);
    send(bytes('{"n":9}'), END, '{"n":10}');
    assertEquals(await closed, [1000, { accepted: 10, rejected: 6, ended: true }]);
    assertEquals(await notes("evicted"), range(0, 10));
    assertEquals(await notes("evicted-rejected"), [[3, 21], [4, 24], [8, 48], [9, 51], [13, 75], [14, 78]]);
  });

  await t.step("evictions in mid-flow lose and repeat nothing", async () => {
    const { send, closed } = await connect("flowing");
    for (let n = 0; n < 60; n += 12) {
      // An object that is still asleep cannot be evicted.
      await inspect("flowing");
      send(...frames(n, n + 12));
      await evict("flowing");
    }
    send(END);
    assertEquals(await closed, [1000, { accepted: 60, rejected: 0, ended: true }]);
    assertEquals(await notes("flowing"), range(0, 60));
  });

  await t.step("sockets of one object keep their own order, counts and fate", async () => {
    const senders = await Promise.all(["a", "b", "c"].map((sender) => connect("shared", { sender })));
    senders[2].send('{"n":0,"text":"fail"}');
    for (const frame of [...frames(0, 100), END]) senders.forEach(({ send }) => send(frame));
    const done = [1000, { accepted: 100, rejected: 0, ended: true }];
    const failed = [1011, {
      accepted: 0,
      rejected: 0,
      code: "unavailable",
      resumeAt: { index: 0, offset: 0 },
    }];
    assertEquals(await Promise.all(senders.map(({ closed }) => closed)), [done, done, failed]);
    assertEquals(await Promise.all(["shareda", "sharedb", "sharedc"].map((topic) => notes(topic))), [
      range(0, 100),
      range(0, 100),
      [],
    ]);
  });

  await t.step(
    "after a failure of the sink, resumeAt is the first record not stored, and none follows",
    async () => {
      const { send, closed, acknowledged } = await connect("failing");
      send(...frames(0, 3));
      await acknowledged(3);
      await evict("failing");
      send('{"n":3,"text":"fail"}', ...frames(4, 40));
      const resumeAt = { index: 3, offset: 21 };
      assertEquals(await closed, [1011, { accepted: 3, rejected: 0, code: "unavailable", resumeAt }]);
      assertEquals(await notes("failing"), range(0, 3));
    },
  );

  await t.step("bad data closes the socket once the records before it are stored", async () => {
    for (
      const [bad, status, code] of [["bad", 1007, "malformed"], ["1".repeat(101), 1009, "too_large"]] as const
    ) {
      const { send, closed } = await connect(`strict${status}`);
      send(...frames(0, 7), bad, ...frames(7, 9));
      assertEquals(await closed, [status, {
        accepted: 7,
        rejected: 0,
        code,
        resumeAt: { index: 7, offset: 49 },
      }]);
      assertEquals(await notes(`strict${status}`), range(0, 7));
    }
  });

  await t.step("a sender that closes first has its records stored, and is told the counts", async () => {
    for (const [sent, status] of [[1000, 1000], [4000, 1007]]) {
      const { send, socket, closed } = await connect(`closing${sent}`);
      send(...frames(0, 7));
      socket.close(sent);
      const [code, { accepted }] = await closed;
      assertEquals([code, accepted, await notes(`closing${sent}`)], [status, 7, range(0, 7)]);
    }
  });

  await t.step("a sender that vanishes has its records stored, and its neighbour goes on", async () => {
    const route = new Route(worker.url, {}, "cut");
    const name = route.url.pathname.slice(1);
    const [neighbour, vanishing] = [await connect(name, { sender: "-b" }), await route.handshake()];
    for (const frame of frames(0, 7)) await vanishing.send(frame);
    vanishing.cut();
    assertEquals(await notes(name, 7), range(0, 7));
    neighbour.send(...frames(0, 2), END);
    assertEquals(await neighbour.closed, [1000, { accepted: 2, rejected: 0, ended: true }]);
  });

  await t.step(
    "a slow onError ends the turn, so that the object is not blocked for a whole batch",
    async () => {
      const { send, closed, acks } = await connect("slow");
      send("bad", ...frames(0, 3), END);
      assertEquals(await closed, [1000, { accepted: 3, rejected: 1, ended: true }]);
      assertEquals(acks[0], { accepted: 0, rejected: 1, resumeAt: { index: 1, offset: 3 } });
    },
  );

  await t.step("a sender that closes first is told that the sink failed", async () => {
    const { send, socket, closed } = await connect("closing-failed");
    send('{"n":0,"text":"fail"}');
    socket.close(1000);
    assertEquals((await closed)[0], 1011);
  });

  await t.step("the sink's replies reach their sender, before and after an eviction", async () => {
    const { send, replies, acknowledged, closed } = await connect("replying");
    send('{"n":0,"text":"echo"}');
    await acknowledged(1);
    assertEquals(replies, [0]);
    await evict("replying");
    send('{"n":1,"text":"echo"}', END);
    assertEquals([(await closed)[0], replies], [1000, [0, 1]]);
  });

  await t.step(
    "a peer that does not read its replies is given up on, and its neighbour goes on",
    async () => {
      const route = new Route(worker.url, {}, "deaf");
      const name = route.url.pathname.slice(1);
      const [neighbour, deaf] = [await connect(name, { sender: "-b" }), await route.handshake()];
      await deaf.send('{"n":0,"text":"flood"}');
      const [[code, sent]] = await notes(`${name}-flooded`, 1) as [string, number][];
      assert(code === "timeout" && sent < 700, `${code} after ${sent} replies of 64 KiB`);
      neighbour.send(END);
      assertEquals((await neighbour.closed)[0], 1000);
      deaf.cut();
    },
  );

  const stored = {
    decant: 1,
    status: "idle",
    accepted: 40,
    rejected: 2,
    resumeAt: { index: 42, offset: 900 },
  };
  async function wakeWith(name: string, attachment: unknown) {
    const { send, closed } = await connect(name);
    const before = await inspect(name, attachment);
    await evict(name);
    send('{"n":0}', "bad");
    return [before.attachment, await closed, await notes(name)] as const;
  }

  await t.step("a stored attachment of version 1 opens, and is what is written", async () => {
    assertEquals(await wakeWith("strict-stored", stored), [
      { ...stored, accepted: 0, rejected: 0, resumeAt: { index: 0, offset: 0 } },
      [1007, { accepted: 41, rejected: 2, code: "malformed", resumeAt: { index: 43, offset: 907 } }],
      [0],
    ]);
  });

  await t.step("frames lost with the object's memory, or a later version, close the socket", async () => {
    assertEquals((await wakeWith("reset", { ...stored, status: "holding" })).slice(1), [
      [1011, { accepted: 40, rejected: 2, code: "unavailable", resumeAt: stored.resumeAt }],
      [],
    ]);
    const [, [code], records] = await wakeWith("later", { ...stored, decant: 2 });
    assertEquals([code, records], [1011, []]);
  });

  await t.step("only a WebSocket, and only from an origin that is allowed, gets in", async () => {
    const plain = await fetch(`${worker.url}plain`);
    await plain.text();
    assertEquals(plain.status, 426);
    const foreign = await worker.miniflare!.dispatchFetch(`${worker.url}origin`, {
      headers: { upgrade: "websocket", origin: "https://page.example" },
    });
    assertEquals(foreign.status, 403);
    const { send, closed } = await connect("origin", { origin: "https://friend.example" });
    send(END);
    assertEquals((await closed)[0], 1000);
  });
});

Deno.test("durableIngest refuses options that cannot outlast hibernation", () => {
  const make = (options: object) => () => durableIngest(new SimpleStringSchema(), { sink() {}, ...options });
  assertThrows(make({ framing: Framing.lines() }), TypeError, "framing");
  assertThrows(make({ batch: { maxWaitMs: Infinity } }), TypeError, "maxWaitMs");
});
