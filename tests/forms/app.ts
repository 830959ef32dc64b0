// Takes people from a form, as CSV or JSON, and answers with what it stored.
import { Hono } from "hono";
import { ingest } from "../../adapters/hono/mod.ts";
import { CsvDeserializationSchema, JsonDeserializationSchema, Types } from "../../mod.ts";

const Person = Types.POJO({ name: Types.STRING, age: Types.INT });
const SCHEMAS = { csv: new CsvDeserializationSchema(Person), json: new JsonDeserializationSchema(Person) };
const PAGE = `<!doctype html><meta charset="utf-8">
<form method="post" action="/csv" enctype="multipart/form-data">
  <input name="before" value="a title">
  <input type="file" name="people" id="people" multiple>
  <input type="file" name="unused">
  <textarea name="after">two\nlines</textarea>
  <button>Upload</button>
</form>`;

export default new Hono()
  .get("/", (c) => c.html(PAGE))
  .post(
    "/echo",
    async (c) => c.body(await c.req.arrayBuffer(), 200, { "x-type": c.req.header("content-type")! }),
  )
  .post("/count", ingest(SCHEMAS.csv, { sink() {} }))
  .post("/:format{csv|json}", (c) => {
    const stored: unknown[] = [];
    return ingest(SCHEMAS[c.req.param("format") as "csv" | "json"], {
      sink: (people) => stored.push(...people),
      answer: ({ problem }) => c.json({ stored, detail: problem?.detail }, problem?.status ?? 200),
    })(c);
  });
