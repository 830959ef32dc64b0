// OpenTelemetry's own exporter posts to `ingest`, over loopback.
import { fromBinary, toJson } from "@bufbuild/protobuf";
import { diag, DiagLogLevel } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { assertEquals, assertMatch } from "@std/assert";
import { RUNTIMES, serve } from "../support/runtimes.ts";
import { StatusSchema } from "./messages.ts";

/** The exporter only warns of an answer that it cannot read. */
const complaints: unknown[] = [];
const complain = (message: string) => complaints.push(message);
diag.setLogger({ error: complain, warn: complain, info() {}, debug() {}, verbose() {} }, DiagLogLevel.WARN);

/** Exports some spans, and gives the request that should have been stored. It rejects if the export fails. */
async function exportSpans(url: string, compression: string) {
  const exporter = new OTLPTraceExporter({ url, compression: compression as never });
  const provider = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter })] });
  const spans = Array.from({ length: 300 }, (_, i) => {
    const name = `GET /café/${i}`;
    const span = provider.getTracer("test").startSpan(name, {
      startTime: [1_800_000_000, i],
      attributes: { i },
    });
    span.end([1_800_000_001, 0]);
    const traceId = Uint8Array.fromHex(span.spanContext().traceId).toBase64();
    return { trace_id: traceId, name, start_time_unix_nano: String(1_800_000_000_000_000_000n + BigInt(i)) };
  });
  await provider.forceFlush().finally(() => provider.shutdown());
  return { resource_spans: [{ scope_spans: [{ spans }] }] };
}

for (const runtime of RUNTIMES) {
  Deno.test(`OTLP on ${runtime}`, async (t) => {
    await using server = await serve(runtime, new URL("app.ts", import.meta.url));
    const url = `${server.url}v1/traces`;
    const log = async () => await (await fetch(`${server.url}log`)).json();

    for (const [compression, encoding] of [["none", ""], ["gzip", "gzip"]]) {
      await t.step(`spans are read and the answer is accepted, with compression ${compression}`, async () => {
        const request = await exportSpans(url, compression);
        assertEquals(await log(), { stored: [request], answered: [[encoding, 200, null]] });
        assertEquals(complaints, []);
      });
    }

    await t.step("the exporter sends again after the sink has failed", async () => {
      const request = await exportSpans(`${url}?fail=once`, "none");
      assertEquals(await log(), { stored: [request], answered: [["", 503, "1"], ["", 200, null]] });
    });

    await t.step("a bad request is answered with a Status", async () => {
      const headers = { "content-type": "application/x-protobuf" };
      const response = await fetch(url, { method: "POST", headers, body: Uint8Array.of(0x08, 1) });
      assertEquals([response.status, response.headers.get("content-type")], [422, headers["content-type"]]);
      assertMatch(
        JSON.stringify(
          toJson(StatusSchema, fromBinary(StatusSchema, await response.bytes()), { useProtoFieldName: true }),
        ),
        /wire type/,
      );
    });
  });
}
