import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { connect } from "node:net";
import { decode, Framing, fromEventSource } from "../../mod.ts";
import { serveFeeds } from "../live/feeds.ts";
import { feedsAt, type OpenFeed, type Reply } from "../live/plans.ts";
import { RUNTIMES, serve } from "../support/runtimes.ts";
import { drain, sleep } from "../support/streams.ts";
import { ITEMS, items } from "./app.ts";

const [NDJSON, SSE, JSON_ARRAY, CSV] = [
  "application/x-ndjson",
  "text/event-stream",
  "application/json",
  "text/csv",
];
const EVENT = 'data: {"id":1,"text":"a"}\n\n';

class Client {
  readonly base: string;
  readonly key = crypto.randomUUID();

  constructor(base: string) {
    this.base = base;
  }

  get(path: string, accept = "*/*", init?: RequestInit): Promise<Response> {
    return fetch(`${this.base}${path}${path.includes("?") ? "&" : "?"}key=${this.key}`, {
      headers: { accept },
      ...init,
    });
  }

  /** The bytes on the wire. `fetch` drops those that it holds when a body breaks. */
  async raw(path: string, accept: string, waitMs = 0): Promise<string> {
    const { port, pathname, search } = new URL(`${this.base}${path}&key=${this.key}`);
    const socket = connect(+port, "127.0.0.1");
    socket.write(
      `GET ${pathname}${search} HTTP/1.1\r\nhost: a\r\naccept: ${accept}\r\nconnection: close\r\n\r\n`,
    );
    await sleep(waitMs);
    return (await drain(socket.setEncoding("utf8"))).records.join("");
  }

  async source(
    until: (state: { made: number; stopped?: boolean; failure?: string }) => unknown = () => true,
  ) {
    for (let tries = 0;; tries++) {
      const state = await (await this.get("source")).json() as Parameters<typeof until>[0];
      if (until(state)) return state;
      assert(tries < 1000, `The source never came to ${until}`);
      await sleep(10);
    }
  }
}

const cases: Record<string, (client: Client, open: OpenFeed) => Promise<void>> = {
  async "writes each format, with text that stays text"(client) {
    const [first, second] = [
      '{"id":9223372036854775807,"text":"a,\\"b\\"\\n\\nevent: error"}',
      '{"id":2,"text":"=1+1 é"}',
    ];
    const expected = {
      [NDJSON]: [`${first}\n${second}\n`, ""],
      [SSE]: [
        `id: 9223372036854775807\ndata: ${first}\n\nid: 2\ndata: ${second}\n\ndata: [DONE]\n\n`,
        "data: [DONE]\n\n",
      ],
      [JSON_ARRAY]: [`[\n${first},\n${second}\n]\n`, "[]\n"],
      [CSV]: [`id,text\r\n9223372036854775807,"a,""b""\n\nevent: error"\r\n2,'=1+1 é\r\n`, "id,text\r\n"],
    };
    for (const [type, [full, empty]] of Object.entries(expected)) {
      const response = await client.get("items", type);
      const { headers } = response;
      assertEquals([await response.text(), headers.get("content-type")?.split(";")[0]], [full, type]);
      assertEquals([headers.get("vary")?.includes("Origin, Accept"), headers.get("x-own")], [true, "kept"]);
      assertEquals(await (await client.get("items?count=0", type)).text(), empty);
    }
    assertEquals(await Array.fromAsync(decode(await client.get("items"), items)), ITEMS);
    const framing = Framing.sse({ endMarker: "[DONE]" });
    assertEquals(await Array.fromAsync(fromEventSource(`${client.base}items`, items, { framing })), ITEMS);
    assertEquals(await (await client.get("lists", JSON_ARRAY)).json(), [[[1]], [[2, 3]]]);
  },

  async "goes by Accept"(client) {
    for (
      const [path, accept, expected] of [
        ["items", "", NDJSON],
        ["items", "text/html,application/xml;q=0.9,*/*;q=0.8", NDJSON],
        ["items", "application/json, text/plain, */*", JSON_ARRAY],
        ["items", "*/*, TEXT/CSV; charset=utf-8", CSV],
        ["items", "application/json;q=0.5, text/event-stream", SSE],
        ["items", "text/*, text/event-stream;q=0", CSV],
        ["items", "application/jsonl", "application/jsonl"],
        ["items", "application/json-seq", "application/json-seq"],
        ["items", "application/geo+json-seq, */*;q=0.1", "application/geo+json-seq"],
        ["items", "image/png", "application/problem+json"],
        ["maps", "text/csv, application/json;q=0.1", JSON_ARRAY],
        ["maps", CSV, "application/problem+json"],
      ]
    ) {
      const response = await client.get(path, accept);
      await response.text();
      assertEquals(response.headers.get("content-type")?.split(";")[0], expected, accept);
      assertEquals(response.status, expected.includes("problem") ? 406 : 200);
    }
  },

  async "a failure before the first record is a status"(client, open) {
    for (
      const [reply, status, retryAfter] of [
        [{ status: 429, headers: { "retry-after": "7" }, body: "secret" }, 429, "7"],
        [{ status: 503, headers: { "retry-after": "secret" } }, 503, null],
        [{ status: 401, body: "secret" }, 502, null],
        [{ send: ["event: error\ndata: secret\n\n"] }, 502, null],
        [{ send: ['data: {"id":"secret"}\n\n'] }, 502, null],
      ] satisfies [Reply, number, string | null][]
    ) {
      const response = await client.get(`relay?upstream=${(await open([reply])).url}`, SSE);
      assertEquals([response.status, response.headers.get("retry-after")], [status, retryAfter]);
      assert(!(await response.text()).includes("secret"));
      assertStringIncludes((await client.source()).failure!, "DeserializationError");
    }
    const silent = await client.get(`fetched?upstream=${(await open([{ then: "stay open" }])).url}`);
    assertEquals([silent.status, (await silent.json() as { code: string }).code], [504, "timeout"]);
    assertEquals(await (await client.get("throwing")).text(), "handled RangeError");
    assertEquals(await (await client.get("misfit")).text(), "handled TypeError");
  },

  async "a later failure is an error event, and no end marker follows"(client, open) {
    for (
      const [last, code] of [["", "truncated"], ["event: error\ndata: secret\n\n", "remote"], [
        'data: {"id":"secret"}\n\n',
        "invalid",
      ]]
    ) {
      const feed = await open([{ send: [EVENT + last], then: last ? "stay open" : "cut" }]);
      const body = await (await client.get(`relay?upstream=${feed.url}`, SSE)).text();
      assertEquals(
        body.replace(/\{"type".*"code":"(\w+)".*\}/, "$1"),
        `${EVENT}event: error\ndata: ${code}\n\n`,
      );
      assert(!body.includes("secret"));
      await feed.visits(([visit]) => visit.closed);
    }
    const { records, error } = await drain(fromEventSource(`${client.base}throwing?count=2`, items));
    assertEquals([records.length, error?.code, error?.message.includes("secret")], [2, "remote", false]);
  },

  async "a later failure breaks any other body, after the records before it"(client) {
    for (const [kind, accept] of [["throwing", NDJSON], ["misfit", JSON_ARRAY], ["throwing", CSV]]) {
      const wire = await client.raw(`${kind}?count=3`, accept);
      assertMatch(wire, /^HTTP\/1.1 200.*transfer-encoding: chunked/is);
      assertEquals([wire.match(/"x"|,x/g)?.length, wire.endsWith("\r\n0\r\n\r\n"), /secret|\]/.test(wire)], [
        3,
        false,
        false,
      ]);
      assertStringIncludes((await client.source()).failure!, "secret");
    }
    const backlog = await client.raw("misfit?count=1000&length=10000", CSV, 100);
    assertStringIncludes(backlog.slice(-10_100), `999,${"x".repeat(10_000)}\r\n`);
    assert((await drain(decode(await client.get("throwing?count=3"), items))).error);
  },

  async "a silent source gets its status and heartbeats, and is cancelled when the client leaves"(client) {
    const response = await client.get("silent?heartbeatMs=10", SSE);
    let heard = "";
    for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
      if ((heard += text).length >= 9) break;
    }
    assertMatch(heard, /^(:\n\n){3,}$/);
    assertEquals((await client.source((state) => state.stopped)).failure, undefined);
  },

  async "a client that leaves closes the upstream, or stops a waiting generator"(client, open) {
    const feed = await open([{ send: [EVENT], then: "stay open" }]);
    await (await client.get(`relay?heartbeatMs=20&upstream=${feed.url}`, SSE)).body!.cancel();
    await feed.visits(([visit]) => visit.closed);
    await (await client.get("waiting?heartbeatMs=20&count=1", SSE)).body!.cancel();
    await client.source((state) => state.stopped);
  },

  async "a client that leaves while the status is held closes the upstream"(client, open) {
    const feed = await open([{ then: "stay open" }]);
    const leave = new AbortController();
    const response = client.get(`relay?heartbeatMs=300&upstream=${feed.url}`, SSE, { signal: leave.signal });
    await feed.visits((visits) => visits.length);
    leave.abort();
    await response.catch(() => {});
    await feed.visits(([visit]) => visit.closed);
  },

  async "a client that stops reading stops the source"(client) {
    const response = await client.get("endless");
    let last = -1;
    const { made } = await client.source(({ made }) => last === (last = made));
    assert(made < 1000, `${made} records of 50 kB were made for a client that read none`);
    await response.body!.cancel();
    assert((await client.source((state) => state.stopped)).made < 4000);
  },

  async "a fault in the request's own records is the client's"(client) {
    const echo = (body: string) => client.get("echo", NDJSON, { method: "POST", body });
    assertEquals(await (await echo('{"id":1,"text":"a","more":1}')).text(), '{"id":1,"text":"a"}\n');
    const refused = await echo('{"id":true}');
    assertEquals([refused.status, (await refused.json() as { path: string }).path], [422, "$.id"]);
  },

  async "HEAD and 406 cancel the source"(client) {
    for (const [accept, method, status] of [[CSV, "HEAD", 200], ["image/png", "GET", 406]] as const) {
      const response = await client.get("silent", accept, { method });
      await response.text();
      assertEquals([response.status, (await client.source()).stopped], [status, true]);
    }
  },
};

for (const runtime of RUNTIMES) {
  Deno.test(`streamRecords on ${runtime}`, async (t) => {
    await using server = await serve(runtime, new URL("app.ts", import.meta.url));
    await using feeds = await serveFeeds();
    for (const hono of [4, 5]) {
      for (const [name, run] of Object.entries(cases)) {
        await t.step(
          `Hono ${hono}: ${name}`,
          () => run(new Client(`${server.url}${hono}/`), feedsAt(feeds.url)),
        );
      }
    }
  });
}
