// Runs the very blocks of docs/recipes.md, on both runtimes.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { CLIENTS, streaming } from "../relay/clients.ts";
import { CHAT, chatChunk, DONE, event } from "../relay/streams.ts";
import { type Peer, serveWire } from "../live/wire.ts";
import { serveFeeds } from "../live/feeds.ts";
import { feedsAt, type Reply } from "../live/plans.ts";
import {
  bundle,
  type Runtime,
  RUNTIMES,
  serveOnDeno,
  serveOnWorkerd,
  type Server,
} from "../support/runtimes.ts";

const page = await Deno.readTextFile(new URL("../../docs/recipes.md", import.meta.url));
const blocks = Array.from(page.matchAll(/^```ts\n(.*?)^```$/gms), (match) => match[1]);
const [GATEWAY, TEXT_ONLY, PARTIALS, UPLOADS, FOLLOW] = blocks;

/** Serves `host`, a module that imports the block as "recipe". */
async function serveRecipe(runtime: Runtime, block: string, host: string): Promise<Server> {
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  const build: Parameters<typeof bundle>[1] = {
    stdin: { contents: host, resolveDir },
    // The failures below are meant, and their logs would bury the results.
    define: { "console.error": "String" },
    plugins: [{
      name: "recipe",
      setup(build) {
        build.onResolve({ filter: /^recipe$/ }, ({ path }) => ({ path, namespace: "page" }));
        build.onLoad(
          { filter: /./, namespace: "page" },
          () => ({ contents: block, loader: "ts", resolveDir }),
        );
      },
    }],
  };
  if (runtime === "workerd") return serveOnWorkerd(undefined, { build });
  const { default: app } = await import(
    `data:text/javascript,${encodeURIComponent(await bundle(undefined, build))}`
  );
  return serveOnDeno(app.fetch);
}

Deno.test("the gateway, the upload and the feed take at most 15 lines each", () => {
  for (const block of [GATEWAY, UPLOADS, FOLLOW]) assert(block.trimEnd().split("\n").length <= 15, block);
});

/** What gateways and Workers AI send among their chunks. */
const ODD_CHUNKS = [
  event({ choices: [{ delta: { content: "page " } }] }),
  event(null),
  event({ type: "keepalive" }),
  event({ choices: [{ delta: { content: 7 } }] }),
  event({ usage: { total_tokens: 3 } }),
  DONE,
];

/** What OpenAI's own client makes of a model's answer, through a recipe. */
async function ask(server: Server, answer: (peer: Peer) => void) {
  let authorization;
  await using model = await serveWire((peer) => {
    ({ authorization } = peer.visit.headers);
    answer(peer);
  });
  const { events, error } = await CLIENTS.chat.openai(server.url, { upstream: model.url });
  assertEquals(authorization, "Bearer k-0123456789");
  const deltas = (events as { choices?: { delta: { content?: string } }[] }[]).map((each) =>
    each?.choices?.[0]?.delta
  );
  return { text: deltas.map((delta) => delta?.content ?? "").join(""), events, error };
}

for (const runtime of RUNTIMES) {
  Deno.test(`the gateway recipe on ${runtime}`, async () => {
    await using server = await serveRecipe(
      runtime,
      GATEWAY,
      `
      import { gateway } from "recipe";
      const metered = [];
      const app = (request) => gateway(request.headers.get("upstream"), "k-0123456789", (n) => metered.push(n));
      export default {
        fetch: (request, ...rest) => request.method === "GET" ? Response.json(metered) : app(request).fetch(request, ...rest),
      };`,
    );
    for (const [sent, expected] of [[CHAT, "Héllo"], [ODD_CHUNKS, "page 7"]] as const) {
      const { text, error } = await ask(server, streaming(sent.join("")));
      assertEquals([text, error], [expected, undefined]);
    }
    const body = JSON.stringify({ choices: [], usage: { total_tokens: 8 } });
    await using model = await serveWire((peer) =>
      peer.refuse(200, { "content-type": "application/json" }, body)
    );
    const whole = await fetch(`${server.url}chat/completions`, {
      method: "POST",
      headers: { upstream: model.url },
    });
    assertEquals(await whole.text(), body);
    assertEquals(await (await fetch(server.url)).json(), [5, 3, 8]);
  });

  Deno.test(`the recipe that passes on only text, on ${runtime}`, async () => {
    await using server = await serveRecipe(
      runtime,
      TEXT_ONLY,
      `
      import { textOnly } from "recipe";
      export default { fetch: (request) => textOnly(request.headers.get("upstream"), "k-0123456789").fetch(request) };`,
    );
    const { text, events } = await ask(server, streaming(CHAT.join("")));
    assertEquals([text, /c1|assistant|tokens/.test(JSON.stringify(events))], ["Héllo", false]);
    const odd = await ask(server, streaming(ODD_CHUNKS.join("")));
    assertEquals([odd.text, odd.error], ["page 7", undefined]);

    assertEquals((await ask(server, (peer) => peer.refuse(429))).error?.status, 429);
    const refused = await ask(server, (peer) => peer.refuse(401, {}, "private"));
    assertEquals([refused.error?.status, /private/.test(refused.error!.message)], [502, false]);
    for (
      const rest of [
        'data: {"cho',
        ":\n",
        event({ error: { message: "private" } }),
        event({ choices: "private" }),
      ]
    ) {
      const { text, error } = await ask(server, streaming(CHAT[0] + rest));
      assertEquals(text, "Hé");
      assertStringIncludes(error!.message, "the source of the records failed");
    }
  });

  Deno.test(`the recipe for structured output on ${runtime}`, async () => {
    await using server = await serveRecipe(
      runtime,
      PARTIALS,
      `
      import { growingRecipes } from "recipe";
      export default { fetch: async (request) => Response.json(await Array.fromAsync(growingRecipes(new Response(request.body)))) };`,
    );
    const deltas = ['{"ti', 'tle":"Pan', 'cakes","steps":[', '"Mix ', 2, '"]}'].map((content) =>
      chatChunk({ content })
    );
    const body = [...deltas, event(null), ...CHAT.slice(-2)].join("");
    assertEquals(await (await fetch(server.url, { method: "POST", body })).json(), [
      {},
      { title: "Pan" },
      { title: "Pancakes", steps: [] },
      { title: "Pancakes", steps: ["Mix "] },
      { title: "Pancakes", steps: ["Mix 2"] },
      { title: "Pancakes", steps: ["Mix 2"] },
    ]);
  });

  Deno.test(`the upload recipe on ${runtime}`, async () => {
    await using server = await serveRecipe(
      runtime,
      UPLOADS,
      `
      import { uploads } from "recipe";
      const seen = [];
      const app = uploads(
        async (visits) => visits.forEach(({ id, path }) => seen.push(path === "/down" ? id.no.such : String(id))),
        async ({ line, bytes }) => seen.push([line, new TextDecoder().decode(bytes)]),
      );
      export default { fetch: app.get("/", (c) => c.json(seen.splice(0))).fetch };`,
    );
    const upload = async (body: Uint8Array) => {
      const headers = { "content-type": "application/x-ndjson", "content-encoding": "gzip" };
      const response = await fetch(server.url, { method: "POST", headers, body: body as BodyInit });
      const answer = await response.json() as Record<string, unknown>;
      return { status: response.status, answer, seen: await (await fetch(server.url)).json() as unknown[] };
    };
    const line = (id: unknown, path = "/") => `{"id":${id},"path":"${path}"}`;

    const mixed = await upload(gzipSync([line("9007199254740993"), "oops", line(1.5), line(2)].join("\n")));
    assertEquals([mixed.status, mixed.answer], [200, { accepted: 2, rejected: 2, ended: false }]);
    assertEquals(mixed.seen.filter((each) => !Array.isArray(each)), ["9007199254740993", "2"]);
    assertEquals(mixed.seen.filter(Array.isArray), [[2, "oops"], [3, line(1.5)]]);

    const whole = gzipSync(Array.from({ length: 20_000 }, (_, i) => line(i)).join("\n"));
    const { status, answer, seen } = await upload(whole.subarray(0, whole.length >> 1));
    assertEquals([status, answer.code, answer.rejected], [400, "truncated", 0]);
    assert(seen.length > 0);
    assertEquals(seen, Array.from({ length: answer.accepted as number }, (_, i) => String(i)));

    const down = await upload(gzipSync(line(1, "/down")));
    assertEquals([down.status, down.answer.accepted], [503, 0]);
  });

  Deno.test(`the feed recipe on ${runtime}`, async () => {
    await using feeds = await serveFeeds();
    await using server = await serveRecipe(
      runtime,
      FOLLOW,
      `
      import { follow } from "recipe";
      export default {
        async fetch(request) {
          const saved = [];
          const save = async ({ seq }) => saved.push(Number(seq));
          const code = await follow(await request.text(), save, 1n).then(() => "returned", (error) => error.code);
          return Response.json([saved, code]);
        },
      };`,
    );
    const follow = async (...replies: Reply[]) => {
      const feed = await feedsAt(feeds.url)(replies);
      const body = `${feed.url}?topic=posts`;
      const outcome = await (await fetch(server.url, { method: "POST", body })).json() as unknown[];
      return [...outcome, (await feed.visits()).map(({ target }) => target.split("?topic=posts&cursor=")[1])];
    };
    const posts = (...seqs: unknown[]) => seqs.map((seq) => `{"seq":${seq},"text":"t"}`);

    assertEquals(
      await follow({ status: 429 }, { send: posts(1, 2, 3), then: "cut" }, { send: posts(2, 3, 4) }),
      [[2, 3, 4], "returned", ["1", "1", "3"]],
    );
    assertEquals(await follow({ send: posts(2, null, 4) }), [[2], "invalid", ["1"]]);
    assertEquals(await follow({ send: posts(2), then: 1008 }), [[2], "remote", ["1"]]);
  });
}
