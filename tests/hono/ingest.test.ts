import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import zlib from "node:zlib";
import { concat, cut, hex, sleep } from "../support/streams.ts";
import { ndjson, numbered, onEveryServer } from "./client.ts";

const ok = (accepted: number, rejected = 0, ended = false) => ({ accepted, rejected, ended });
const GZIP = { "content-encoding": "gzip" };
/** With this wait, only a limit or the end of the stream closes a batch. */
const maxWaitMs = 60_000;
/** Up to nine, each record's line is eight bytes long. */
const at = (index: number) => ({ index, offset: index * 8 });

onEveryServer("ingest", {
  async "stores every record in order, in batches that do not follow the chunks"(route) {
    const target = route({ batch: { maxWaitMs } });
    const { status, body } = await target.post(ndjson(numbered(20_500)), { "x-tenant": "a" });
    assertEquals([status, body], [200, ok(20_500)]);
    const { batches, tenant } = await target.log();
    assertEquals(batches.map((batch) => batch.length), [...Array(20).fill(1000), 500]);
    assertEquals([batches.flat(), tenant], [numbered(20_500), "a"]);
  },

  async "an empty body is no records"(route) {
    for (const headers of [{}, GZIP, { "content-type": "application/json" }] as Record<string, string>[]) {
      const target = route();
      assertEquals((await target.post(undefined, headers)).body, ok(0));
      assertEquals((await target.post("", headers)).body, ok(0));
      assertEquals((await target.log()).sinkCalls, 0);
    }
  },

  async "reads JSON in every layout, with its Content-Type, a vague one or none"(route) {
    const records = numbered(2);
    const bodies = [
      JSON.stringify(records),
      `\ufeff${JSON.stringify(records, null, 2)}`,
      records.map((record) => JSON.stringify(record, null, 2)).join("\r\n"),
      ndjson(records).replaceAll("\n", ""),
      ndjson(records).replaceAll("\n", "\r\n").trim(),
    ];
    for (
      const type of ["application/json", "application/x-www-form-urlencoded", "text/plain;charset=UTF-8", ""]
    ) {
      for (const body of bodies) {
        const target = route();
        assertEquals(
          (await target.post(body, type ? { "content-type": type } : {})).body,
          ok(2),
          `${type}: ${body}`,
        );
        assertEquals(await target.stored(), records);
      }
    }
    assertEquals((await route().post("[]")).body, ok(0));
  },

  async "unlabelled lines stay lines when they are broken, or may be arrays"(route) {
    for (const first of ["[INFO] starting", '{"n":', '{"n":"', "{x"]) {
      assertEquals((await route({ onError: "skip" }).post(`${first}\n{"n":1}\n`)).body, ok(1, 1), first);
    }
    const generic = route({ schema: "generic" });
    await generic.post("[{},{}]\n");
    assertEquals(await generic.stored(), [[{}, {}]]);
  },

  async "case ndjson-labelled-json: the route's framing wins over the Content-Type"(route) {
    const target = route({ framing: "lines" });
    const json = { "content-type": "application/json" };
    assertEquals((await target.post('{"n":1}\n{"n":2}\n', json)).body, ok(2));
    assertEquals(await target.stored(), [{ n: 1 }, { n: 2 }]);
    assertEquals((await target.post('[{"n":1}]', json)).status, 422);
  },

  async "undoes each Content-Encoding"(route) {
    const plain = ndjson(numbered(3000));
    const bodies = [
      ["gzip", concat(zlib.gzipSync(plain.slice(0, 99)), zlib.gzipSync(plain.slice(99)))],
      ["deflate", zlib.deflateSync(plain)],
      ["deflate", zlib.deflateRawSync(plain)],
      ["br", zlib.brotliCompressSync(plain)],
      ["zstd", zlib.zstdCompressSync(plain)],
      ["zstd, GZIP", zlib.gzipSync(zlib.zstdCompressSync(plain))],
      ["identity", plain],
    ] as const;
    for (const [encoding, body] of bodies) {
      const target = route();
      assertEquals(
        (await target.post(concat(body), { "content-encoding": encoding })).body,
        ok(3000),
        encoding,
      );
      assertEquals(await target.stored(), numbered(3000));
    }
  },

  async "a body in the wrong wrapping is refused with the cause"(route) {
    const snappy = await route().post("x", { "content-encoding": "snappy" });
    assertEquals([snappy.status, snappy.headers.get("accept-encoding")], [415, "gzip, deflate, br, zstd"]);
    const form = await route({ schema: "text" }).post("--a\r\n", {
      "content-type": "multipart/mixed; boundary=a",
    });
    assertEquals([form.status, form.body.accepted], [415, 0]);
    const unannounced = await route({ onError: "skip" }).post(concat(zlib.gzipSync("{}")));
    assertEquals(unannounced.status, 400);
    assertStringIncludes(unannounced.body.detail, "Content-Encoding: gzip");
    const labelled = await route({ onError: "skip" }).post(concat(zlib.gzipSync("{}")), {
      "content-type": "application/gzip",
    });
    assertStringIncludes(labelled.body.detail, "Content-Encoding: gzip");
    assertEquals((await route().post("{}", GZIP)).body.detail, "the input is not gzip");
  },

  async "cut or damaged gzip is a 400, after the records before it"(route) {
    const whole = zlib.gzipSync(`${ndjson(numbered(3))}{"n":3}`);
    for (
      const [code, body] of [["truncated", whole.subarray(0, -4)], [
        "malformed",
        concat(whole, "junk"),
      ]] as const
    ) {
      const target = route();
      const { status, body: problem } = await target.post(concat(body), GZIP);
      assertEquals([status, problem.code, problem.accepted, problem.resumeAt], [400, code, 3, at(3)]);
      assertEquals(await target.stored(), numbered(3));
    }
  },

  async "a bad record gives problem details, after the records before it"(route) {
    const target = route();
    const { status, headers, body } = await target.post(`${ndjson(numbered(2))}{"n":"x"}\n{"n":3}\n`);
    assertEquals([status, headers.get("content-type")], [422, "application/problem+json"]);
    assertEquals(body, {
      type: "about:blank",
      title: "Unprocessable Content",
      status: 422,
      detail: 'expected INT at $.n, got "x"',
      code: "invalid",
      ...at(2),
      line: 3,
      path: "$.n",
      accepted: 2,
      rejected: 0,
      resumeAt: at(2),
    });
    assertEquals(await target.stored(), numbered(2));
  },

  async "each code has its status"(route) {
    const faults = [
      ["{x\n", 400, "malformed"],
      ['{"n":', 400, "truncated"],
      ['{"error":"busy"}\n', 400, "remote"],
      [`{"n":1,"s":"${"a".repeat(99)}"}\n`, 413, "too_large"],
    ] as const;
    for (const [tail, ...expected] of faults) {
      const { status, body } = await route({ maxMessageBytes: 64 }).post(`{"n":0}\n${tail}`);
      assertEquals([status, body.code, body.accepted, body.resumeAt], [...expected, 1, at(1)]);
    }
  },

  async "onError sets messages aside, and gets the context"(route) {
    const body = '{"n":0}\n{x\n{"n":"1"}\n{"n":1}\n';
    assertEquals((await route({ onError: "skip" }).post(body)).body, ok(2, 2));
    const target = route({ onError: "keep" });
    assertEquals((await target.post(body, { "x-tenant": "a" })).body, ok(2, 2));
    assertEquals((await target.log()).deadLetters, [
      { code: "malformed", index: 1, tenant: "a" },
      { code: "invalid", index: 2, tenant: "a" },
    ]);
    assertEquals((await route({ onError: "decline" }).post(body)).status, 400);
  },

  async "a failure of the server is a 503, whose cause goes only to the log"(route) {
    const body = `${ndjson(numbered(5))}{"n":x}\n`;
    const failures = [
      [route({ failAt: 2, batch: { maxRecords: 2, maxWaitMs } }), 4],
      [route({ onError: "break" }), 5],
      [route({ schema: "registry", onError: "skip" }), 0],
    ] as const;
    for (const [target, accepted] of failures) {
      const { status, headers, body: problem } = await target.post(body);
      assertEquals([status, headers.get("retry-after"), problem.code], [503, "1", "unavailable"]);
      assertEquals([problem.accepted, problem.rejected, problem.resumeAt], [accepted, 0, at(accepted)]);
      assert(!JSON.stringify(problem).includes("secret"));
      assertEquals(await target.stored(), numbered(accepted));
      if (accepted) assertEquals((await target.log()).errors.length, 1);
    }
  },

  async "sending again from resumeAt stores each record once"(route) {
    const body = numbered(900).map((record) => record.n % 7 ? ndjson([record]) : "bad\n").join("");
    const first = route({ onError: "skip", failAt: 3, batch: { maxRecords: 100, maxWaitMs } });
    const { accepted, rejected, resumeAt } = (await first.post(concat(zlib.gzipSync(body)), GZIP)).body;
    assertEquals([accepted, accepted + rejected], [300, resumeAt.index]);
    const second = route({ onError: "skip" });
    assertEquals((await second.post(body.slice(resumeAt.offset))).body, ok(771 - accepted, 129 - rejected));
    assertEquals([...await first.stored(), ...await second.stored()], numbered(900).filter(({ n }) => n % 7));
  },

  async "case gzip-over-limit: maxBodyBytes counts after decompression"(route) {
    const bomb = hex(
      "1f8b0800000000000003edc1311100300804b0bd325e46dd5443470eef082149e5e7e60100000000000000c002e93372e6452731230000",
    );
    const target = route({ schema: "worded", maxBodyBytes: 1024 });
    const { status, body } = await target.post(bomb, GZIP);
    assertEquals([status, body.code, body.detail], [
      413,
      "too_large",
      "the body is larger than maxBodyBytes (1024)",
    ]);
    assertEquals(await target.stored(), []);
  },

  async "maxBodyBytes is exact, and a declared length is refused before the body"(route) {
    const body = ndjson(numbered(4));
    assertEquals((await route({ maxBodyBytes: 32 }).post(body)).body, ok(4));
    assertEquals((await route({ maxBodyBytes: 32 }).post(concat(zlib.gzipSync(body)), GZIP)).body, ok(4));
    const chunked = await route({ maxBodyBytes: 31 }).upload();
    await chunked.send(body);
    const { status, body: problem } = await chunked.answer();
    assertEquals([status, problem.accepted, problem.resumeAt], [413, 3, at(3)]);
    const declared = await route().upload({ "content-length": String(2 ** 31) });
    assertEquals((await declared.answer()).status, 413);
    const padded = concat(zlib.gzipSync(""), new Uint8Array(100_000));
    assertEquals(
      (await route({ maxBodyBytes: 32 }).post(concat(zlib.gzipSync(padded)), {
        "content-encoding": "gzip, gzip",
      })).status,
      413,
    );
  },

  async "the end of the stream is answered while the upload is still open"(route) {
    const target = route();
    const upload = await target.upload();
    for (const piece of cut('{"n":0}\n{"n":-1}\n', 5)) await upload.send(piece);
    assertEquals((await upload.answer()).body, ok(1, 0, true));
    assertEquals(await target.stored(), numbered(1));
  },

  async "an early answer reaches a sender that has megabytes still to send"(route) {
    const { status, body } = await route().post(`{"n":0}\nbad\n${'{"n":1}\n'.repeat(500_000)}`);
    assertEquals([status, body.accepted], [400, 1]);
  },

  async "a slow upload's records are stored as they come, and silence is a 408"(route) {
    const target = route();
    const upload = await target.upload();
    for (const record of numbered(2)) {
      await upload.send(ndjson([record]));
      await target.stored(record.n + 1);
    }
    await upload.end();
    assertEquals((await upload.answer()).body, ok(2));

    const silent = route({ idleTimeoutMs: 100 });
    const { status, body } = await (await silent.upload()).answer();
    assertEquals([status, body.code, body.resumeAt], [408, "timeout", at(0)]);
  },

  async "a cut upload stores its whole records and not its tail"(route) {
    for (const headers of [undefined, { "content-length": "99" }]) {
      const target = route({ schema: "text", sinkMs: 20, batch: { maxRecords: 2, maxWaitMs } });
      const upload = await target.upload(headers);
      await upload.send("a\nb\nc\nunfinis");
      await target.stored(2);
      upload.cut();
      await target.stored(3);
      assertEquals((await target.log()).batches, [["a", "b"], ["c"]]);
    }
  },

  async "a stalled sink stalls the sender"(route) {
    const target = route({ hold: true, schema: "text", onError: "skip", maxMessageBytes: 8 });
    const upload = await target.upload();
    await upload.send("a\n");
    await target.log((log) => log.sinkCalls);
    const megabyte = `b\n${"x".repeat(1 << 20)}\n`;
    let sent = 0;
    const sending = (async () => {
      for (; sent < 64; sent++) await upload.send(megabyte);
      await upload.end();
    })();
    await sleep(150);
    assert(sent < 32, `${sent} MiB were taken`);
    await target.release();
    await sending;
    assertEquals((await upload.answer()).body, ok(65, 64));
    assertEquals((await target.log()).errors, []);
  },

  async "works behind middleware, unless that has used up the body"(route) {
    const wrapped = await route({}, "wrapped").post("bad");
    assertEquals([wrapped.status, wrapped.headers.get("access-control-allow-origin")], [400, "*"]);
    // Given no length, bodyLimit puts a stream of its own in the body's place.
    const chunked = await route({}, "wrapped").upload();
    await chunked.send('{"n":1}').then(chunked.end);
    assertEquals((await chunked.answer()).body, ok(1));
    assertEquals((await route({}, "signed").post(concat(zlib.gzipSync('{"n":1}')), GZIP)).body, ok(1));
    assertEquals((await route({}, "parsed").post('{"n":1}')).status, 500);
  },
});

onEveryServer("deserializer", {
  async "gives the handler the records, and leaves the answer to it"(route) {
    const target = route({ onError: "keep" }, "own");
    const { status, body } = await target.post(concat(zlib.gzipSync('[{"n":0},7,{"n":1}]')), GZIP);
    assertEquals([status, body], [201, { bytes: 19, messages: 3, records: 2, rejected: 1, skipped: 0 }]);
    assertEquals(await target.stored(), numbered(2));
  },

  async "answers errors as ingest does, even where the app has its own onError"(route) {
    const faults = [
      [{}, '{"n":0}\n{"n":"x"}\n', {}],
      [{}, "x", { "content-encoding": "snappy" }],
      [{ maxBodyBytes: 4 }, '{"n":0}\n', {}],
      [{ onError: "break" }, '{"n":0}\nbad\n', {}],
    ] as const;
    for (const [setup, body, headers] of faults) {
      const expected = await route(setup).post(body, headers);
      for (const path of ["own", "guarded/own"]) {
        const target = route(setup, path);
        const answer = await target.post(body, headers);
        assertEquals([answer.status, answer.body], [expected.status, expected.body]);
        for (const name of ["content-type", "retry-after"]) {
          assertEquals(answer.headers.get(name), expected.headers.get(name));
        }
        assertEquals((await target.log()).errors.length, answer.status === 503 ? 1 : 0);
      }
    }
  },

  async "leaves the handler's own error to the app"(route) {
    assertEquals((await route({ failAt: 0 }, "guarded/own").post('{"n":0}')).body, "the app's own answer");
  },
});
