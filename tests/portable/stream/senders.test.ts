// Small inputs that reproduce faults which people reported in other tools. The expected results are
// model-labelled.
import { assertEquals, assertStringIncludes } from "@std/assert";
import {
  type DeserializationError,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  type StreamOptions,
  Types,
} from "../../../mod.ts";
import { concat, cut, drain, source } from "../../support/streams.ts";
import { eventually, slowly, testShells } from "./shells.ts";

const { BOOLEAN, INT, OPTIONAL, POJO, STRING } = Types;

interface Reported<T> {
  readonly chunks: string[];
  readonly schema: DeserializationSchema<T>;
  readonly options?: StreamOptions<NoInfer<T>>;
  /** The source stays open, so the stream must cancel it. */
  readonly staysOpen?: boolean;
  readonly records: NoInfer<T>[];
  /** Bad messages are set aside, and these are their lines and codes. */
  readonly rejected?: [number, string][];
  readonly error?: { code: string; line?: number; mentions?: string };
}

function reported<T>(name: string, expected: Reported<T>): void {
  testShells(name, async (open) => {
    for (
      const chunks of [expected.chunks, [concat(...expected.chunks)], cut(concat(...expected.chunks), 1)]
    ) {
      const input = source(chunks, expected.staysOpen ? "stay open" : "close");
      const rejected: unknown[] = [];
      const onError = expected.rejected &&
        (({ line, code }: DeserializationError) => rejected.push([line, code]));
      const stream = open(input.stream, expected.schema, { ...expected.options, onError });
      const { records, error } = await drain(slowly(stream));
      assertEquals([records, rejected, error?.code], [
        expected.records,
        expected.rejected ?? [],
        expected.error?.code,
      ]);
      if (expected.error?.line) assertEquals(error?.line, expected.error.line);
      if (expected.error?.mentions) assertStringIncludes(error!.reason, expected.error.mentions);
      if (expected.staysOpen) await eventually(() => input.cancelled);
    }
  });
}

const Numbered = POJO({ n: INT });
const numbered = new JsonDeserializationSchema(Numbered);
const texts = new JsonDeserializationSchema(POJO({ s: STRING }));
const sse = { framing: Framing.sse() };
const untilDone = { framing: Framing.sse({ endMarker: "[DONE]" }) };

reported("ndjson-counts: blank lines are numbered, but are no records", {
  chunks: ['{"n":1}\n\n{x\n{"n":"2"}\n{"n":3}'],
  schema: numbered,
  records: [{ n: 1 }, { n: 3 }],
  rejected: [[3, "malformed"], [4, "invalid"]],
});

reported("ndjson-good-before-fatal: an error drops no earlier record", {
  chunks: ['{"n":1}\n{"n":2}\n{"n":3}\n{x\n'],
  schema: numbered,
  records: [{ n: 1 }, { n: 2 }, { n: 3 }],
  error: { code: "malformed", line: 4 },
});

reported("json-int64: a long is exact across chunks", {
  chunks: ['{"id":18000000', "00000000007}\n"],
  schema: new JsonDeserializationSchema(POJO({ id: Types.LONG })),
  records: [{ id: 1800000000000000007n }],
});

reported("logpush-seconds: a timestamp's unit is the declared one", {
  chunks: ['{"at":1800000000}\n'],
  schema: new JsonDeserializationSchema(POJO({ at: Types.EPOCH("s") })),
  records: [{ at: Temporal.Instant.from("2027-01-15T08:00:00Z") }],
});

reported("eos-marker: neither the end element nor what follows is emitted", {
  chunks: ['{"n":1}\n{"n":-1}\n{"n":2}\n{junk\n'],
  schema: new JsonDeserializationSchema(Numbered, { isEndOfStream: ({ n }) => n < 0 }),
  staysOpen: true,
  records: [{ n: 1 }],
});

reported("ndjson-inclusive-end: an end element that carries data can be kept", {
  chunks: ['{"n":1,"done":false}\n{"n":2,"done":true}\n'],
  schema: new JsonDeserializationSchema(POJO({ n: INT, done: BOOLEAN }), {
    isEndOfStream: ({ done }) => done,
  }),
  options: { emitEnd: true },
  records: [{ n: 1, done: false }, { n: 2, done: true }],
});

reported("k8s-410: an error in the stream's own format is the sender's", {
  chunks: ['{"type":"ADDED","object":{"n":1}}\n{"type":"ERROR","object":{"kind":"Status","code":410}}\n'],
  schema: new JsonDeserializationSchema(POJO({ type: STRING, object: Numbered }), {
    remoteError: ({ type }) => type === "ERROR",
  }),
  records: [{ type: "ADDED", object: { n: 1 } }],
  error: { code: "remote", mentions: "410" },
});

reported("json-concatenated: values need nothing between them", {
  chunks: ['{"s":"}{"}{"s"', ':"b"}'],
  schema: texts,
  options: { framing: Framing.json() },
  records: [{ s: "}{" }, { s: "b" }],
});

reported("array-element-over-limit: the limit holds before the element ends", {
  chunks: ['[{"s":"a"},{"s":"', "b".repeat(80)],
  schema: texts,
  options: { framing: Framing.json(), maxMessageBytes: 32 },
  staysOpen: true,
  records: [{ s: "a" }],
  error: { code: "too_large" },
});

reported("array-nested: the records may stand at a path", {
  chunks: ['{"note":"[x]","rows":[{"n":1},', '{"n":2}],"total":2}'],
  schema: numbered,
  options: { framing: Framing.json({ path: ["rows"] }) },
  records: [{ n: 1 }, { n: 2 }],
});

reported("sse-done-open: the end marker cancels a source that stays open", {
  chunks: ['data: {"n":1}\n\ndata: [DO', "NE]\n\n"],
  schema: numbered,
  options: untilDone,
  staysOpen: true,
  records: [{ n: 1 }],
});

reported("sse-done-not-json: the end marker is not decoded", {
  chunks: ['data:{"n":1}\n\ndata:[DONE]\n\n'],
  schema: numbered,
  options: untilDone,
  records: [{ n: 1 }],
});

reported("sse-missing-done: a stream without its marker is truncated", {
  chunks: ['data: {"n":1}\n\n'],
  schema: numbered,
  options: untilDone,
  records: [{ n: 1 }],
  error: { code: "truncated" },
});

reported("sse-finish-without-done: a record may prove the stream complete", {
  chunks: ['data: {"finish":"stop"}\n\ndata: {"usage":3}\n\n'],
  schema: new JsonDeserializationSchema(POJO({ finish: OPTIONAL(STRING), usage: OPTIONAL(INT) })),
  options: { ...untilDone, requireEnd: ({ finish }) => finish !== undefined },
  records: [{ finish: "stop" }, { usage: 3 }],
});

reported("sse-unterminated: an unfinished event is reported, not dispatched", {
  chunks: ['data: {"n":1}\n\ndata: {"n":2}'],
  schema: numbered,
  options: sse,
  records: [{ n: 1 }],
  error: { code: "truncated" },
});

reported("sse-error-event: an error event cannot be set aside", {
  chunks: ['data: {"n":1}\n\nevent: error\ndata: {"error":{"message":"busy"}}\n\n'],
  schema: numbered,
  options: sse,
  records: [{ n: 1 }],
  rejected: [],
  error: { code: "remote", mentions: "busy" },
});

reported("sse-stall: silence has an error of its own", {
  chunks: ['data: {"n":1}\n\n'],
  schema: numbered,
  options: { ...sse, idleTimeoutMs: 50 },
  staysOpen: true,
  records: [{ n: 1 }],
  error: { code: "timeout" },
});

reported("sse-unknown-event: other event names can be ignored", {
  chunks: ['event: extra\ndata: {"z":0}\n\nevent: tick\ndata: {"n":1}\n\n'],
  schema: numbered,
  options: { framing: Framing.sse({ events: ["tick"] }) },
  records: [{ n: 1 }],
  rejected: [],
});

reported("sse-new-field: a field that the type does not name is ignored", {
  chunks: ['data: {"n":1,"added":true}\n\n'],
  schema: numbered,
  options: sse,
  records: [{ n: 1 }],
});
