import { assert, assertEquals } from "@std/assert";
import { once } from "node:events";
import { fromWebSocket, JsonDeserializationSchema, JsonSerializationSchema, Types } from "../../mod.ts";
import { hex, sleep, text } from "../support/streams.ts";
import { numbered, onEveryServer } from "./client.ts";

const END = { n: -1 };
const maxWaitMs = 60_000;
/** Up to nine, each record's frame is seven bytes long. */
const at = (index: number) => ({ index, offset: index * 7 });
const failed = (accepted: number, code: string) => ({ accepted, rejected: 0, code, resumeAt: at(accepted) });

onEveryServer("ingestWebSocket", {
  async "stores every frame in order, acknowledges each batch, and closes at the end of the stream"(route) {
    for (const path of ["ingest", "wrapped"]) {
      const target = route({ ack: true, sinkMs: 2, batch: { maxWaitMs } }, path);
      const { send, acks, closed } = await target.connect({ "x-tenant": "a" });
      send(...numbered(2500), END, ...numbered(500));
      assertEquals(await closed, { code: 1000, reason: { accepted: 2500, rejected: 0, ended: true } });
      assertEquals(acks.map(({ accepted }) => accepted), [1000, 2000, 2500]);
      assertEquals(acks.slice(0, 2).map(({ resumeAt }) => resumeAt.index), [1000, 2000]);
      const { batches, tenant } = await target.log();
      assertEquals([batches.flat(), tenant], [numbered(2500), "a"]);
    }
  },

  async "case ws-validated: text and binary frames are checked alike"(route) {
    const target = route({ onError: "keep" });
    const { send, acks, closed } = await target.connect({ "x-tenant": "a" });
    send('{"other":1}', hex("7b226e223a327d"), END);
    assertEquals((await closed).reason, { accepted: 1, rejected: 1, ended: true });
    const { batches, deadLetters } = await target.log();
    assertEquals([batches, deadLetters, acks], [
      [[{ n: 2 }]],
      [{ code: "invalid", index: 0, tenant: "a" }],
      [],
    ]);
  },

  async "a frame is a message even when it is empty or has line breaks"(route) {
    const target = route({ schema: "text", sinkMs: 10, batch: { maxRecords: 1 } });
    const { send, socket, closed } = await target.connect();
    const frames = ["a\nb", "", "é".repeat(100_000), "c"];
    send(...frames);
    assertEquals(await target.stored(4), frames);
    socket.close();
    await closed;
  },

  async "with a framing, frames are just bytes, and a clean close ends the last line"(route) {
    const target = route({ framing: "lines" });
    const { send, socket, closed } = await target.connect();
    send('{"n":0}\n{"n"', ':1}\n{"n":2}');
    socket.close(1000);
    await closed;
    assertEquals(await target.stored(3), numbered(3));
  },

  async "a message that is set aside is acknowledged too"(route) {
    const { send, socket, closed } = await route({ ack: true, onError: "skip" }).connect();
    send("bad");
    const { data } = await new Promise<MessageEvent>((resolve) => socket.onmessage = resolve);
    assertEquals(JSON.parse(data), { accepted: 0, rejected: 1, resumeAt: { index: 1, offset: 3 } });
    socket.close();
    await closed;
  },

  async "an acknowledgement says where to resume, however many records the frames gave"(route) {
    const { send, socket, closed, acks } = await route({ schema: "counted", ack: true }).connect();
    for (
      const [frames, accepted, index] of [[["2", "2", "2"], 6, 3], [["0"], 6, 4], [["1", "0"], 7, 6]] as const
    ) {
      send(...frames);
      while (acks.at(-1)?.resumeAt.index !== index) await once(socket, "message");
      assertEquals(acks.at(-1), { accepted, rejected: 0, resumeAt: { index, offset: index } });
    }
    socket.close();
    await closed;
  },

  async "a sender that closes first is not acknowledged, nor told that all is well, if the sink fails"(
    route,
    runtime,
  ) {
    const { send, socket, closed, acks } = await route({ ack: true, failAt: 0, sinkMs: 20 }).connect();
    send(...numbered(3));
    socket.close(1000);
    // Deno answers a close by itself, at once, and so without the counts that would confirm anything.
    const expected = runtime === "deno"
      ? { code: 1000, reason: "" }
      : { code: 1011, reason: failed(0, "unavailable") };
    assertEquals([await closed, acks], [expected, []]);
  },

  async "replies are binary frames, in order, and ahead of their acknowledgement"(route) {
    for (const reply of ["awaited", "unawaited"] as const) {
      const { send, socket, closed } = await route({ reply, ack: true, batch: { maxRecords: 2, maxWaitMs } })
        .connect();
      const seen: unknown[] = [];
      socket.binaryType = "arraybuffer";
      socket.onmessage = ({ data }) =>
        seen.push(typeof data === "string" ? JSON.parse(data).accepted : JSON.parse(text(data)));
      send(...numbered(3), END);
      assertEquals([(await closed).code, seen], [1000, [{ n: 0 }, { n: 1 }, 2, { n: 2 }, 3]]);
    }
  },

  async "a fromWebSocket client sends records, and tells replies from acknowledgements"(route) {
    const Numbered = Types.POJO({ n: Types.INT });
    let accepted = 0;
    const socket = fromWebSocket(
      route({ reply: "awaited", ack: true }).url,
      new JsonDeserializationSchema(Numbered),
      {
        serializer: new JsonSerializationSchema(Numbered),
        onText: (text) => accepted = JSON.parse(text).accepted,
      },
    );
    for (const record of [...numbered(500), END]) await socket.send(record);
    assertEquals([await Array.fromAsync(socket), accepted], [numbered(500), 500]);
  },

  async "a reply that does not fit fails its batch, even if the sink did not await it"(route) {
    const { send, closed } = await route({ reply: "wrong" }).connect();
    send({ n: 0 });
    assertEquals(await closed, { code: 1011, reason: failed(0, "unavailable") });
  },

  async "a peer that does not read holds up the sink, and not the server's memory"(route) {
    const target = route({ reply: "flood" });
    const socket = await target.handshake();
    await socket.send('{"n":0}');
    let replied = (await target.log((log) => log.replied)).replied;
    for (let before = 0; replied > before; replied = (await target.log()).replied) {
      before = replied;
      await sleep(150);
    }
    socket.cut();
    // Linux lets a socket's buffers grow to 36 MiB.
    assert(replied < 700, `${replied} replies of 64 KiB were taken`);
  },

  async "each fault has its close code, after the records before it"(route) {
    const faults = [
      [{}, "{x", 1007, failed(3, "malformed")],
      [{}, hex("22ff22"), 1007, failed(3, "malformed")],
      [{}, '{"n":"x"}', 1007, { ...failed(3, "invalid"), path: "$.n" }],
      [{ maxMessageBytes: 8, maxQueuedBytes: 99 }, " ".repeat(9), 1009, failed(3, "too_large")],
      [{ onError: "break" }, "{x", 1011, failed(3, "unavailable")],
      [{ failAt: 1, batch: { maxRecords: 2, maxWaitMs } }, '{"n":3}', 1011, failed(2, "unavailable")],
    ] as const;
    for (const [setup, frame, code, reason] of faults) {
      const target = route({ sinkMs: 10, ...setup });
      const { send, closed } = await target.connect();
      send(...numbered(3), frame, { n: 4 });
      assertEquals(await closed, { code, reason });
      assertEquals(await target.stored(), numbered(reason.accepted));
      assertEquals((await target.log()).errors.length, code === 1011 ? 1 : 0);
    }
    const silent = await route({ idleTimeoutMs: 20 }).connect();
    assertEquals(await silent.closed, { code: 1008, reason: failed(0, "timeout") });
  },

  async "the close reaches a sender that is still sending"(route) {
    const { send, closed } = await route().connect();
    send(...numbered(3), "{x", ...numbered(5000));
    assertEquals(await closed, { code: 1007, reason: failed(3, "malformed") });
  },

  async "a sender that outruns the sink gets 1013, once the queue has been stored"(route) {
    const target = route({ sinkMs: 20, maxQueuedBytes: 1000, batch: { maxRecords: 50 } });
    const { send, closed, socket } = await target.connect();
    let sent = 0;
    for (; socket.readyState === WebSocket.OPEN && sent < 50_000; sent += 500, await sleep(5)) {
      send(...numbered(500, sent));
    }
    const { code, reason } = await closed;
    assertEquals([code, reason.resumeAt.index], [1013, reason.accepted]);
    // The queue holds 20 of these frames. It may fill before the first batch, while decoding lets others run.
    assert(reason.accepted >= 20 && reason.accepted < sent, `${reason.accepted} were accepted`);
    assertEquals(await target.stored(), numbered(reason.accepted));
  },

  async "what is queued is stored after the sender closes"(route, runtime) {
    const target = route({ ack: true, sinkMs: 10, batch: { maxRecords: 10 } });
    const { send, socket, closed } = await target.connect();
    send(...numbered(45));
    socket.close(1000);
    const { reason } = await closed;
    // Deno answers a close by itself, with no reason.
    if (runtime === "workerd") assertEquals(reason, { accepted: 45, rejected: 0, ended: false });
    assertEquals(await target.stored(45), numbered(45));
  },

  async "a lost connection keeps its whole messages and not its tail"(route) {
    const target = route({
      schema: "text",
      framing: "lines",
      ack: true,
      sinkMs: 20,
      batch: { maxRecords: 2, maxWaitMs },
    });
    const socket = await target.handshake();
    await socket.send("a\nb\nc\nunfinis");
    await target.log((log) => log.sinkCalls);
    socket.cut();
    await target.stored(3);
    assertEquals((await target.log()).batches, [["a", "b"], ["c"]]);
  },

  async "a page of another origin gets 403 unless it is allowed"(route) {
    const other = "https://app.example";
    const own = route().url.origin;
    const attempts = [
      [undefined, own, 101],
      [undefined, own.replace("http", "https"), 101],
      [undefined, other, 403],
      [undefined, "http://127.0.0.1:1", 403],
      [undefined, "null", 403],
      [other, other, 101],
      [[other], `${other}.test`, 403],
      [[other], own, 101],
      ["*", other, 101],
    ] as const;
    for (const [allowed, origin, expected] of attempts) {
      const { status, cut } = await route({ origin: allowed }).handshake({ origin });
      cut();
      assertEquals(status, expected, `${origin}, allowing ${allowed}`);
    }
  },

  async "a request that is no handshake is refused, and the server goes on"(route) {
    const response = await fetch(route().url);
    assertEquals([response.status, JSON.parse(await response.text()).title], [426, "Upgrade Required"]);
    for (
      const headers of [{ upgrade: "h2c" }, { "sec-websocket-key": "" }, { connection: "close" }] as Record<
        string,
        string
      >[]
    ) {
      const { status, cut } = await route().handshake(headers);
      cut();
      assert(status < 500, `${JSON.stringify(headers)} gave ${status}`);
    }
    assertEquals((await route().post('{"n":0}')).status, 200);
  },
});
