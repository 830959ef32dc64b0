import { assert, assertEquals, assertMatch } from "@std/assert";
import * as fc from "fast-check";
import { Hono } from "hono";
import zlib from "node:zlib";
import { ingest, memoryBudget } from "../../../adapters/hono/mod.ts";
import {
  ByteArraySchema,
  CsvDeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  SimpleStringSchema,
  Types,
} from "../../../mod.ts";
import { bytes, concat, cut, sleep, source, text } from "../../support/streams.ts";
import { byHand, file, formOf, post, upload, uploadAnyCut } from "./posting.ts";

const Person = Types.POJO({ name: Types.STRING, age: Types.INT });
const csv = new CsvDeserializationSchema(Person);
const json = new JsonDeserializationSchema(Person);
const PEOPLE = [{ name: "Zoë", age: 35 }, { name: "--", age: 4 }];
const CSV = "name,age\r\nZoë,35\r\n--,4";
const NDJSON = PEOPLE.map((person) => JSON.stringify(person)).join("\n");
const FILE = 'Content-Disposition: form-data; name="f"; filename="a"';
const FIELD = 'Content-Disposition: form-data; name="note"';
const NOT_CHOSEN =
  'Content-Disposition: form-data; name="f"; filename=""\r\nContent-Type: application/octet-stream';

Deno.test("a file is read under any label that a browser gives it, compressed or not", async () => {
  const labels = ["", "text/plain", "application/octet-stream", "application/vnd.ms-excel", "text/csv"];
  const cases = [
    [csv, CSV, ["text/comma-separated-values", "application/csv", "text/x-csv"]],
    [json, NDJSON, ["application/json", "application/x-ndjson", "application/jsonl", "text/json"]],
    [json, JSON.stringify(PEOPLE), ["application/json"]],
    [json, JSON.stringify(PEOPLE, null, 2), ["application/json"]],
  ] as const;
  for (const [schema, content, own] of cases) {
    const files = [
      ...[...labels, ...own].map((label) => file(content, '数据 "1";.txt', label)),
      ...["", "application/gzip", "application/x-gzip"].map((label) =>
        file(zlib.gzipSync(content), "a.gz", label)
      ),
      file(zlib.zstdCompressSync(content), "a.zst", "application/zstd"),
    ];
    for (const each of files) {
      const { status, records } = await upload(schema, await formOf(["a", "1"], ["f", each], ["z", ""]));
      assertEquals([status, records], [200, PEOPLE], each.type);
    }
  }
});

Deno.test("a bad line costs only itself, though the browser calls NDJSON in a .json file JSON", async () => {
  const content = NDJSON.replace("\n", '\n{"name":"cut\n');
  const form = await formOf(["f", file(content, "export.json", "application/json")]);
  const { status, records, rejected } = await upload(json, form, { onError: "skip" });
  assertEquals([status, records, rejected], [200, PEOPLE, 1]);
});

Deno.test("the file's own charset and framing count, and so does the framing option", async () => {
  const latin1 = Uint8Array.from(CSV, (letter) => letter.charCodeAt(0));
  const declared = byHand([`${FILE}\r\nContent-Type: text/csv; charset=iso-8859-1`, latin1]);
  assertEquals((await upload(csv, declared)).records, PEOPLE);
  const events = await formOf(["f", file("data: a\n\n", "a", "text/event-stream")]);
  assertEquals((await upload(new SimpleStringSchema(), events)).records, ["a"]);
  const nested = await formOf(["f", file(JSON.stringify({ rows: PEOPLE }))]);
  assertEquals((await upload(json, nested, { framing: Framing.json({ path: ["rows"] }) })).records, PEOPLE);
  const page = await formOf(["f", file("<html>\n", "a.html", "text/html")]);
  assertEquals((await upload(json, page, { onError: "skip" })).status, 415);
});

Deno.test("inputs with no file chosen are passed over, and a form with no file is refused", async () => {
  const among = byHand([NOT_CHOSEN, ""], [FILE, CSV], [NOT_CHOSEN, ""]);
  assertEquals((await uploadAnyCut(csv, among)).records, PEOPLE);
  for (const form of [byHand([NOT_CHOSEN, ""]), byHand([FIELD, CSV]), byHand()]) {
    const { status, detail, resumeAt } = await uploadAnyCut(csv, form, { onError: "skip" });
    assertEquals([status, resumeAt], [422, { index: 0, offset: 0 }]);
    assertMatch(detail, /no file/);
  }
  const empty = await upload(json, byHand([FILE, ""]));
  assertEquals([empty.status, empty.records], [200, []]);
  assertEquals((await upload(csv, byHand([NOT_CHOSEN, CSV]))).records, PEOPLE);
});

Deno.test("of several files, all of the first is read, and the answer names the second", async () => {
  const form = await formOf(["f", file(`bad\n${NDJSON}`)], ["note", "x"], ["f", file(NDJSON, "second.json")]);
  const { status, detail, records, rejected, resumeAt } = await uploadAnyCut(json, form, { onError: "skip" });
  assertEquals([status, records, rejected], [422, PEOPLE, 1]);
  assertEquals(resumeAt, { index: 3, offset: 4 + bytes(NDJSON).length });
  assertMatch(detail, /more than one file.*"second.json"/);

  const ending = new JsonDeserializationSchema(Person, { isEndOfStream: ({ age }) => age === 4 });
  assertEquals((await uploadAnyCut(ending, form, { onError: "skip" })).status, 200);
});

Deno.test("a fault's position is the file's own", async () => {
  const form = await formOf(["note", "x"], ["f", file(`${NDJSON}\n{"name":1}\n`)]);
  const { status, records, resumeAt } = await upload(json, form);
  assertEquals([status, records, resumeAt], [422, PEOPLE, { index: 2, offset: bytes(NDJSON).length + 1 }]);
});

Deno.test("a form that stops anywhere is truncated, after the file's bytes so far and no others", async () => {
  const content = "one\r\n--edg\r\n-two--";
  const form = byHand([FIELD, "x"], [FILE, content], [FIELD, "y"]);
  const start = text(form.body).indexOf(content);
  for (let length = 0; length < form.body.length - "\r\n".length; length++) {
    const sent = form.body.subarray(0, length);
    const arrived = text(sent.subarray(start, start + content.length));
    // These last bytes might have begun a boundary.
    const certain = arrived.replace(/\r(\n(-(-(e(dg?)?)?)?)?)?$/, "");
    for (const chunks of [[sent], cut(sent, 1), cut(sent, 5)]) {
      for (const then of ["close", new Error("reset")] as const) {
        const sending = { chunks, then, framing: Framing.messages() };
        const { code, records } = await post("ingest", new ByteArraySchema(), form, sending);
        assertEquals(
          [code, text(concat(...records as Uint8Array[]))],
          ["truncated", certain],
          `${length} bytes`,
        );
      }
    }
  }
});

Deno.test("any file comes out of FormData as it went in, however the body is split", async () => {
  const piece = fc.constantFrom("\r\n", "\r", "\n", "-", "--", "\r\n--", "\r\n------", "a", "é", "\0", ": ");
  const content = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
  const fields = fc.array(fc.tuple(fc.constant("note"), content), { maxLength: 1 });
  const property = fc.asyncProperty(fields, content, fields, async (before, data, after) => {
    const form = await formOf(...before, ["f", file(`>${data}`)], ...after);
    const { status, records } = await uploadAnyCut(new ByteArraySchema(), form, { framing: Framing.whole() });
    assertEquals([status, records], [200, [bytes(`>${data}`)]]);
  });
  await fc.assert(property, { seed: 7578, numRuns: 10 });
});

Deno.test("a quoted boundary, a preamble and an epilogue are read as RFC 2046 has them", async () => {
  for (const boundary of ["-", "a--", "----=_Part 1/2:(x)"]) {
    const body = bytes(`before\r\n--${boundary}\r\n${FILE}\r\n\r\n${CSV}\r\n--${boundary}--\r\nafter`);
    const form = { type: `Multipart/Form-Data; charset=utf-8; boundary="${boundary}"`, body };
    const { status, records } = await uploadAnyCut(csv, form);
    assertEquals([status, records], [200, PEOPLE], boundary);
  }
});

Deno.test("a damaged form is refused with the cause, whatever onError says", async () => {
  const good = byHand([FILE, CSV]);
  const cases = [
    [{ ...good, type: "multipart/form-data" }, 400, /no boundary/],
    [{ ...good, type: `multipart/form-data; boundary=${"a".repeat(252)}` }, 400, /no boundary/],
    [{ ...good, type: "multipart/form-data; boundary=other" }, 400, /closing boundary/],
    [byHand(["no header", CSV]), 400, /headers/],
    [byHand(["Content-Type: text/csv", CSV]), 400, /Content-Disposition/],
    [byHand([`${FILE}; filename*=utf-8''%`, CSV]), 400, /headers/],
    [byHand([`${FILE}\r\nX: ${"x".repeat(20_000)}`, CSV]), 413, /16 KiB/],
    [byHand([FILE + "\r\nX: x".repeat(200), CSV]), 413, /100 lines/],
    [byHand([`${FILE}\r\nContent-Transfer-Encoding: base64`, "YQ=="]), 415, /base64/],
  ] as const;
  for (const [form, status, detail] of cases) {
    const outcome = await upload(csv, form, { onError: "skip" });
    assertEquals([outcome.status, outcome.records], [status, []], String(detail));
    assertMatch(outcome.detail, detail);
  }
});

Deno.test("the limits on a body hold for the form, and for what its file inflates to", async () => {
  const lines = new SimpleStringSchema();
  const big = "line\n".repeat(1000);
  for (
    const form of [byHand([FIELD, big], [FILE, "a"]), byHand([FILE, big]), byHand([FILE, zlib.gzipSync(big)])]
  ) {
    assertMatch((await upload(lines, form, { maxBodyBytes: 1000 })).detail, /maxBodyBytes/);
  }

  const twice = byHand([FILE, zlib.gzipSync(CSV)]);
  const headers = { "content-encoding": "gzip" };
  assertEquals((await upload(csv, twice, { chunks: [zlib.gzipSync(twice.body)], headers })).records, PEOPLE);

  // Neither layer inflates 1,000-fold by itself.
  const member = zlib.gzipSync(`${" ".repeat(1 << 16)}\n`);
  const bomb = byHand([FILE, concat(...Array(400).fill(member))]);
  assertMatch(
    (await post("ingest", json, bomb, { chunks: [zlib.gzipSync(bomb.body)], headers })).detail,
    /fold/,
  );
  assertEquals(memoryBudget.usedBytes, 0);
});

Deno.test("silence and an abort end a form before its file begins", async () => {
  const form = byHand([FIELD, "x".repeat(100)], [FILE, CSV]);
  const stalled = { chunks: [form.body.subarray(0, 90)], then: "stay open" as const };
  assertEquals((await upload(csv, form, { ...stalled, idleTimeoutMs: 10 })).code, "timeout");
  const { error } = console;
  console.error = () => {};
  try {
    const shutdown = new AbortController();
    setTimeout(() => shutdown.abort(), 10);
    assertEquals((await post("ingest", csv, form, { ...stalled, signal: shutdown.signal })).status, 503);
  } finally {
    console.error = error;
  }
});

Deno.test("a form is read no faster than the sink takes its records", async () => {
  const form = byHand([FILE, `${NDJSON}\n`.repeat(20_000)]);
  const body = source(cut(form.body, 4096));
  let pullsWhileHeld: number | undefined;
  async function sink() {
    if (pullsWhileHeld === undefined) await sleep(30);
    pullsWhileHeld ??= body.pulls;
  }
  const response = await new Hono().post("/", ingest(json, { sink }))
    .request("/", { method: "POST", body: body.stream, headers: { "content-type": form.type } });
  assertEquals((await response.json()).accepted, 40_000);
  assert(pullsWhileHeld! < body.pulls / 10, `${pullsWhileHeld} of ${body.pulls} chunks`);
});
