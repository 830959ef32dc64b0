// Runs the very blocks of docs/landing.md, on miniflare's R2 and D1.
import { assertEquals } from "@std/assert";
import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { serveOnWorkerd } from "../support/runtimes.ts";

const page = await Deno.readTextFile(new URL("../../docs/landing.md", import.meta.url));
const [R2, TABLE, D1] = Array.from(page.matchAll(/^```\w+\n(.*?)^```$/gms), (match) => match[1]);

async function serveBlock(contents: string, env: object) {
  const stdin = { contents, loader: "ts" as const, resolveDir: import.meta.dirname };
  const build = { stdin, define: { "console.error": "String" } };
  const server = await serveOnWorkerd(undefined, { build, config: { env } });
  const post = async (path: string, lines: string[], headers = {}) =>
    await (await fetch(server.url + path, { method: "POST", body: lines.join("\n"), headers })).json();
  return { ...server, post };
}

Deno.test("the R2 recipe stores an upload that is sent twice once, digit for digit", async () => {
  await using worker = await serveBlock(R2, { LAKE: { type: "r2", name: "lake" } });
  const line = '{"id":9007199254740993,"total":1234567890123456.780}';
  for (const _ of [1, 2]) await worker.post("orders", [line], { "idempotency-key": "k" });
  const bucket = await worker.miniflare!.getR2Bucket("LAKE");
  const [{ key }, ...others] = (await bucket.list({ prefix: "orders/" })).objects;
  assertEquals([String(gunzipSync(await (await bucket.get(key)).arrayBuffer())), others], [`${line}\n`, []]);
});

Deno.test("the D1 recipe", async (t) => {
  await using worker = await serveBlock(D1, { DB: { type: "d1", id: "db" } });
  const db = await worker.miniflare!.getD1Database("DB");
  await db.prepare(TABLE).run();
  const query = (sql: string) => db.prepare(sql).raw();
  const at = "2026-03-02T09:14:01.000000000Z";
  const line = (id: unknown, fields = {}) =>
    JSON.stringify({ amount: "1", settled: true, at, signature: null, note: null, ...fields })
      .replace("{", `{"id":${id},`);

  await t.step("values arrive exact, each in its SQL type", async () => {
    const bytes = Array.from({ length: 256 }, (_, n) => n);
    const rows = [
      ["-9223372036854775808", "1.10", 0, "1969-12-31T23:59:59.999999999Z", [], ""],
      ["0", "-0.000001", 1, at, null, null],
      ["1", "1.2E+400", 1, at, [0], "007"],
      ["2", "7", 1, at, null, "null"],
      ["9007199254740992", "0", 1, at, null, '{"a":1}'],
      ["9007199254740993", "123456789012345678901234567890.123456789", 1, at, bytes, "'); -- é😀\\\"\n\0!"],
      ["9223372036854775807", "100", 0, "2026-03-02T09:14:01.123456789Z", null, null],
    ] as const;
    const lines = rows.map(([id, amount, settled, at, signature, note]) =>
      line(id, {
        amount,
        settled: !!settled,
        at,
        signature: signature && Buffer.from(signature).toString("base64"),
        note,
      })
    );
    assertEquals((await worker.post("payments", lines)).accepted, rows.length);
    const columns = "CAST(id AS TEXT), amount, settled, at, signature, note";
    assertEquals(await query(`SELECT ${columns} FROM payments ORDER BY id`), rows);
    await query("DELETE FROM payments");
  });

  await t.step("an upload that fails and is sent again leaves each row once", async () => {
    const lines = Array.from({ length: 2500 }, (_, n) => line(n));
    await query(
      "CREATE TRIGGER down BEFORE INSERT ON payments WHEN new.id = 1700 BEGIN SELECT RAISE(ABORT, 'down'); END",
    );
    const { status, accepted } = await worker.post("payments", lines);
    assertEquals([status, await query("SELECT count(*) FROM payments")], [503, [[accepted]]]);
    await query("DROP TRIGGER down");
    assertEquals((await worker.post("payments", [...lines, line(0, { note: "later" })])).accepted, 2501);
    assertEquals(await query("SELECT count(*), max(note) FROM payments"), [[2500, "later"]]);
  });

  await t.step("large values stay within a parameter's size", async () => {
    const signature = Buffer.alloc(740_000, 1).toString("base64");
    const lines = [1, 2, 3, 4].map((n) => line(-n, { signature }));
    assertEquals((await worker.post("payments", lines)).accepted, 4);
    assertEquals(await query("SELECT sum(length(signature)) FROM payments"), [[4 * 740_000]]);
  });
});
