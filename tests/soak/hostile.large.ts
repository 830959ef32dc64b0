// Hostile senders through the real handlers, at default settings and under a 128 MB heap.
import { assert, assertEquals } from "@std/assert";
import zlib from "node:zlib";
import { RUNTIMES } from "../support/runtimes.ts";
import { sleep } from "../support/streams.ts";
import { BOMBS, GRINDERS, HOARDERS, isAllowed, routeAt } from "./hostile.ts";
import { BUDGET_BYTES, MIB, serveSmall, type SmallServer } from "./server.ts";

async function assertServes({ url }: SmallServer): Promise<void> {
  assertEquals((await routeAt(url, "numbered").post('{"n":1}\n')).body.accepted, 1);
}

async function assertAllGivenBack(server: SmallServer): Promise<void> {
  for (let waits = 0; await server.get("ping") > 0; waits++, await sleep(200)) {
    assert(waits < 100, "some of the budget was never given back");
    await server.get("collect");
  }
}

for (const runtime of RUNTIMES) {
  Deno.test(`hostile senders on ${runtime}`, async (t) => {
    await using server = await serveSmall(runtime);

    for (const [name, hostile] of Object.entries(HOARDERS)) {
      await t.step(`ten at once: ${name}`, async () => {
        await server.get("hold/true");
        const { promise: released, resolve: release } = Promise.withResolvers<void>();
        const answers = Promise.all(Array.from({ length: 10 }, () => hostile.send(server.url, released)));
        let peak = 0;
        for (let steady = 0; steady < 8 || peak === 0; steady++, await sleep(50)) {
          assert(steady < 1000, "the budget never counted them");
          const used = await server.get("ping");
          if (used > peak) [peak, steady] = [used, 0];
        }
        await assertServes(server);
        await server.get("hold/false");
        release();
        for (const answer of await answers) assert(isAllowed(hostile, answer), `answered ${answer}`);
        // Each may have its small amount on top.
        assert(peak <= BUDGET_BYTES + 10 * MIB, `${peak} bytes were held`);
        await assertAllGivenBack(server);
      });
    }

    for (const [name, hostile] of Object.entries({ ...GRINDERS, ...BOMBS })) {
      await t.step(name, async () => {
        const answer = await hostile.send(server.url, Promise.resolve());
        assert(hostile.answers.includes(answer), `answered ${answer}`);
        await assertServes(server);
      });
    }

    for (const [name, hostile] of Object.entries(GRINDERS).slice(0, 2)) {
      await t.step(`other requests are served during ${name}`, async () => {
        let answered = false;
        const sending = hostile.send(server.url, Promise.resolve()).finally(() => answered = true);
        let pingsDuring = 0;
        // The budget shows that the request is being worked on.
        while (!answered) if (await server.get("ping") > 0) pingsDuring++;
        await sending;
        assert(pingsDuring > 0);
      });
    }

    await t.step("a request that never finishes its stream gives its memory back", async () => {
      const body = zlib.zstdCompressSync(`${"a".repeat(4 * MIB)}\n`.repeat(2));
      const { body: heldBytes } = await routeAt(server.url, "abandoned").post(body, {
        "content-encoding": "zstd",
      });
      assert(heldBytes > 4 * MIB);
      await assertAllGivenBack(server);
    });
  });
}
