// An OTLP receiver, as docs/protobuf-and-msgpack.md has it. Its sink fails once if the query asks for that.
import { create, toBinary, toJson } from "@bufbuild/protobuf";
import { Hono } from "hono";
import { ingest } from "../../adapters/hono/mod.ts";
import { ProtobufDeserializationSchema } from "../../adapters/protobuf/mod.ts";
import { ExportTraceServiceRequestSchema, StatusSchema } from "./messages.ts";

const stored: unknown[] = [];
const answered: unknown[] = [];

export default new Hono()
  .get("/log", (c) => c.json({ stored: stored.splice(0), answered: answered.splice(0) }))
  .use(async (c, next) => {
    await next();
    answered.push([c.req.header("content-encoding") ?? "", c.res.status, c.res.headers.get("retry-after")]);
  })
  .post(
    "/v1/traces",
    ingest(new ProtobufDeserializationSchema(ExportTraceServiceRequestSchema), {
      sink([request], c) {
        if (c.req.query("fail") && !answered.length) throw new Error("the test's sink fails once");
        stored.push(toJson(ExportTraceServiceRequestSchema, request, { useProtoFieldName: true }));
      },
      answer: ({ problem }, c) =>
        c.body(
          toBinary(StatusSchema, create(StatusSchema, { message: problem?.detail })),
          problem?.status ?? 200,
          {
            "content-type": "application/x-protobuf",
          },
        ),
    }),
  );
