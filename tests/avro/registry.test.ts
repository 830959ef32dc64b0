// The registry client against a real server, from each runtime. Two cases reproduce faults that people reported
// in other tools, and their expected results are model-labelled.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { record } from "../portable/avro/building.ts";
import { RUNTIMES, serve, serveOnDeno } from "../support/runtimes.ts";
import { bytes, sleep } from "../support/streams.ts";
import type { Job, Outcome } from "./consumer.ts";
import { type Entry, failure, type Interference, serveRegistry } from "./registry.ts";

const counter: Entry = { id: 7, schema: record("R", { n: "int" }) };
const TWO = "000000000704";
const two = { records: [{ n: 2 }], rejected: [] };
const refer = (subject: string, version = 1) => ({ name: subject, subject, version });

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: Confluent's registry`, async (t) => {
    await using consumer = await serve(runtime, new URL("consumer.ts", import.meta.url));

    async function consume(
      registry: Job["options"]["registry"],
      messages = [TWO],
      rest: Partial<Job> = {},
    ): Promise<Outcome> {
      const body = JSON.stringify({ messages, ...rest, options: { ...rest.options, registry } });
      return await (await fetch(consumer.url, { method: "POST", body })).json();
    }

    function assertUnavailable({ rejected, error }: Outcome, mentions: string): void {
      assertEquals([rejected, error?.code], [[], "unavailable"], mentions);
      assertStringIncludes(error!.message, mentions);
    }

    await t.step("confluent-bad-magic: the message is set aside, naming the byte", async () => {
      await using registry = serveRegistry([counter]);
      const { records, rejected } = await consume(registry.url, [bytes('{"n":1}').toHex(), TWO]);
      assertEquals([records, rejected.map((e) => [e.index, e.code])], [[{ n: 2 }], [[0, "malformed"]]]);
      assertStringIncludes(rejected[0].message, "'{'");
    });

    await t.step("confluent-registry-down: an outage is not set aside", async () => {
      await using registry = serveRegistry([], () => failure(503, 50301, "Service unavailable"));
      const outcome = await consume(registry.url, ["000000000902"]);
      assertEquals(outcome.records, []);
      assertUnavailable(outcome, "503");
    });

    await t.step("each version is fetched once, resolved to the reader, and kept in order", async () => {
      await using registry = serveRegistry([counter, {
        id: 8,
        schema: record("R", { s: "string", n: "long" }),
      }]);
      const readerSchema = record("R", { n: "long", s: { field: { type: "string", default: "-" } } });
      for (let round = 0; round < 2; round++) {
        const { records } = await consume(registry.url, [TWO, "0000000008026106", TWO], {
          options: { registry: "", readerSchema },
        });
        assertEquals(records, [{ n: 2, s: "-" }, { n: 3, s: "a" }, { n: 2, s: "-" }]);
      }
      assertEquals(registry.requests, ["/schemas/ids/7", "/schemas/ids/8"]);
    });

    await t.step("concurrent requests share one lookup, however slow", async () => {
      await using registry = serveRegistry([counter], () => sleep(600).then(() => {}));
      assertEquals(
        await Promise.all(Array.from({ length: 8 }, () => consume(registry.url))),
        Array(8).fill(two),
      );
      assertEquals(registry.requests.length, 1);
    });

    await t.step("a lookup whose request has ended holds up no other", async () => {
      const asked = Promise.withResolvers<void>();
      const release = Promise.withResolvers<void>();
      await using signal = serveOnDeno(() => asked.promise.then(() => new Response()));
      await using registry = serveRegistry([counter], () => (asked.resolve(), release.promise));
      await consume(registry.url, [TWO], { abandonWhen: signal.url });
      const others = Promise.all([consume(registry.url), consume(registry.url), consume(registry.url)]);
      release.resolve();
      assertEquals(await others, [two, two, two]);
      // workerd drops the first lookup with its request, and one of the others takes it over.
      assert(registry.requests.length <= (runtime === "workerd" ? 2 : 1));
    });

    await t.step("no kind of outage is set aside or remembered", async () => {
      const cutShort = new ReadableStream({
        start: (controller) => (controller.enqueue(bytes('{"sch')), controller.close()),
      });
      const outages: [Interference, string][] = [
        [() => failure(500, 50001, "Error in the backend data store"), "500"],
        [() => new Response(null, { status: 429, headers: { "retry-after": "60" } }), "429"],
        [() => failure(401, 40101, "Unauthorized"), "credentials"],
        [() => new Response("<h1>Not found</h1>", { status: 404 }), "check the URL"],
        [() => new Response("<h1>Sign in</h1>"), "holds no schema"],
        [() => new Response(cutShort), "cut short"],
        [() => Response.json({ schema: " ".repeat(9 << 20) }), "is over"],
        [(request) => Response.redirect(request.url, 307), "redirects"],
      ];
      let interfere: Interference | undefined;
      await using registry = serveRegistry([counter], (request) => interfere?.(request));
      for (const [outage, mentions] of outages) {
        interfere = outage;
        assertUnavailable(await consume(registry.url), mentions);
      }
      interfere = undefined;
      assertEquals(await consume(registry.url), two);
      assertEquals(registry.requests.length, outages.length + 1);
    });

    await t.step("silence, before the headers or after them, meets the timeout", async () => {
      const release = Promise.withResolvers<void>();
      const silentBody = () =>
        new ReadableStream({
          start: (body) => body.enqueue(bytes("{")),
          pull: (body) => release.promise.then(() => body.close()),
        });
      await using mute = serveRegistry([counter], () => release.promise);
      await using stalled = serveRegistry([counter], () => new Response(silentBody()));
      try {
        for (const { url } of [mute, stalled]) {
          assertUnavailable(await consume({ url, timeoutMs: 100 }), "timeoutMs (100)");
        }
      } finally {
        release.resolve();
      }
    });

    await t.step("an unknown id or another format is set aside, and asked for again", async () => {
      const entries: Entry[] = [{ id: 8, schemaType: "PROTOBUF", schema: "message A {}" }];
      await using registry = serveRegistry(entries);
      const { rejected, error } = await consume(registry.url, [TWO, "000000000800"]);
      assertEquals([rejected.map((e) => e.code), error], [["malformed", "malformed"], undefined]);
      assertStringIncludes(rejected[0].message, "no schema with the id 7");
      assertStringIncludes(rejected[1].message, "PROTOBUF");
      entries.push(counter);
      assertEquals(await consume(registry.url), two);
    });

    await t.step("references are followed, once each, even when soft-deleted", async () => {
      const unit = (symbols: string[]) => ({ type: "enum", name: "shop.Unit", symbols });
      await using registry = serveRegistry([
        { id: 1, subject: "unit/ü", version: 1, softDeleted: true, schema: unit(["OLD"]) },
        { id: 2, subject: "unit/ü", version: 2, schema: unit(["NEW"]) },
        {
          id: 3,
          subject: "size",
          version: 1,
          schema: record("shop.Size", { unit: "Unit" }),
          references: [refer("unit/ü")],
        },
        {
          id: 4,
          subject: "box",
          version: 1,
          schema: record("shop.Box", { size: "Size" }),
          references: [refer("size")],
        },
        {
          id: 5,
          schema: record("Order", { unit: "shop.Unit", size: "shop.Size", box: "shop.Box" }),
          references: [refer("unit/ü", 2), refer("size"), refer("box")],
        },
        { id: 6, schema: "Gone", references: [refer("gone")] },
        { id: 7, subject: "loop", version: 1, schema: "int", references: [refer("loop")] },
      ]);
      const size = { unit: "OLD" };
      assertEquals((await consume(registry.url, ["0000000005000000"])).records, [{
        unit: "NEW",
        size,
        box: { size },
      }]);
      assertEquals(registry.requests.length, 5);
      assertUnavailable(await consume(registry.url, ["0000000006"]), "/subjects/gone/versions/1");
      assertUnavailable(await consume(registry.url), "cycle");
    });

    await t.step(
      "an id that two contexts have is settled by the topic, and so are its references",
      async () => {
        const amount = (type: string) => record("Amount", { value: type });
        await using registry = serveRegistry([
          { id: 7, subject: "stock-value", schema: record("R", { qty: "int", price: "int" }) },
          {
            id: 7,
            subject: ":.shop:orders-value",
            schema: record("R", { price: "Amount", qty: "int" }),
            references: [refer("amount")],
          },
          { id: 1, subject: "amount", version: 1, schema: amount("boolean") },
          { id: 1, subject: ":.shop:amount", version: 1, schema: amount("int") },
        ]);
        const read = async (rest: Partial<Job>) =>
          (await consume(registry.url, ["00000000076404"], rest)).records;
        const order = [{ price: { value: 50 }, qty: 2 }];
        assertEquals(await read({ topic: "orders" }), order);
        assertEquals(await read({ topic: "stock" }), [{ qty: 50, price: 2 }]);
        assertEquals(await read({ options: { registry: "", subject: ":.shop:" } }), order);
      },
    );

    await t.step("a GUID is looked up, and a registry too old to have any stops the stream", async () => {
      const guid = "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0";
      const message = `01${guid.replaceAll("-", "")}04`;
      await using registry = serveRegistry([{ ...counter, guid }]);
      assertEquals(await consume(registry.url, [message]), two);
      await using old = serveRegistry([], () => failure(404, 404, "HTTP 404 Not Found"));
      assertUnavailable(await consume(old.url, [message]), "404");
    });

    await t.step("a 429 is tried again", async () => {
      let refusals = 2;
      await using registry = serveRegistry(
        [counter],
        () => refusals-- > 0 ? failure(429, 42901, "Slow down") : undefined,
      );
      assertEquals([await consume(registry.url), registry.requests.length], [two, 3]);
    });

    await t.step("a subject that encrypts is neither read nor written", async () => {
      const ruleSet = {
        domainRules: [{ name: "pii", kind: "TRANSFORM", mode: "WRITEREAD", type: "ENCRYPT", tags: ["PII"] }],
      };
      await using registry = serveRegistry([{ ...counter, subject: "t-value", ruleSet }]);
      for (const job of [{}, { topic: "t", produce: {} }]) {
        const { records, error } = await consume(registry.url, [TWO], job);
        assertEquals([records, error?.code, /ENCRYPT/.test(error!.message)], [[], "unsupported", true]);
      }
    });

    await t.step("a writer registers its type's schema once, or only looks it up", async () => {
      const entries: Entry[] = [];
      await using registry = serveRegistry(entries);
      const produce = (register: boolean) => consume(registry.url, [], { topic: "t", produce: { register } });
      assertUnavailable(await produce(false), "not registered");
      for (const register of [true, true, false]) assertEquals(await produce(register), two);
      assertEquals(entries.map(({ subject, schema }) => [subject, JSON.parse(schema as string)]), [[
        "t-value",
        record("Record", { n: "int" }),
      ]]);
      await using strict = serveRegistry([], () => failure(409, 409, "Incompatible"));
      assertUnavailable(await consume(strict.url, [], { topic: "t", produce: {} }), "not compatible");
    });

    await t.step("credentials are sent, and are in no error", async () => {
      const auth = { username: "key", password: "s3cret/é%" };
      const basic = `Basic ${bytes("key:s3cret/é%").toBase64()}`;
      const ways = (url: string) => [
        { url, auth },
        url.replace("//", "//key:s3cret%2F%C3%A9%@"),
        { url, headers: { Authorization: "Bearer s3cret" } },
      ];
      await using registry = serveRegistry([counter], ({ headers }) => {
        if (![basic, "Bearer s3cret"].includes(headers.get("authorization")!)) {
          return failure(401, 40101, "Unauthorized");
        }
      });
      assertUnavailable(await consume(registry.url), "401");
      for (const way of ways(registry.url)) assertEquals(await consume(way), two);

      await using echoing = serveRegistry(
        [],
        ({ headers }) => failure(403, 40301, headers.get("authorization")!),
      );
      const invalid = { url: echoing.url, headers: { authorization: "Bearer s3cret\nmore" } };
      for (const way of [...ways(echoing.url), invalid]) {
        const outcome = await consume(way);
        assertUnavailable(outcome, new URL(echoing.url).origin);
        assert(!/s3cret|Basic/.test(JSON.stringify(outcome)), JSON.stringify(outcome));
      }
    });
  });
}
