// An upload that fails and is resumed as the docs say gives what the whole file gives.
import { assertEquals } from "@std/assert";
import { Hono } from "hono";
import { deserializer, ingest, type Problem } from "../../../adapters/hono/mod.ts";
import { CsvDeserializationSchema, Types } from "../../../mod.ts";

const schema = new CsvDeserializationSchema(
  Types.POJO({ id: Types.INT, price: Types.DOUBLE, on: Types.LOCAL_DATE }),
);

/** What is stored of `file`, where the first try at each id in `failAt` fails. Bad rows are set aside. */
async function upload(file: string, failAt: number[]): Promise<string[]> {
  const stored: string[] = [];
  const failing = new Set(failAt);
  const app = new Hono().post(
    "/",
    ingest(schema, {
      batch: { maxRecords: 1 },
      onError: "skip",
      sink([{ id, price, on }]) {
        if (failing.delete(id)) throw new Error("the store is down");
        stored.push(`${id} ${price} ${on}`);
      },
    }),
  );
  const header = file.slice(0, file.indexOf("\n") + 1);
  for (let body = file, type = "text/csv; charset=utf-8";;) {
    const response = await app.request("/", { method: "POST", body, headers: { "content-type": type } });
    const { resumeAt, resumeAs } = await response.json() as Problem;
    if (response.ok) return stored;
    body = header + body.slice(resumeAt.offset);
    type = resumeAs ?? type;
  }
}

Deno.test("A resumed CSV upload gives the values of the whole one, whatever its delimiter", async () => {
  const columns = [
    ['"1,5"', "3", "2.500", '"1,234"', "1.234", "3.000"],
    ["1.5", "3", "2.500", '"1,234"', "1.234", '"3,000"'],
  ];
  const log = console.error;
  console.error = () => {};
  try {
    for (const delimiter of [",", ";", "\t", "|"]) {
      for (const prices of columns) {
        const rows = prices.map((price, id) => [id, price, id ? "2/1/2026" : "13/1/2026"]);
        const file = [["id", "price", "on"], ...rows].map((row) => `${row.join(delimiter)}\n`).join("");
        const whole = await upload(file, []);
        assertEquals(whole.slice(0, 2), ["0 1.5 2026-01-13", "1 3 2026-01-02"]);
        for (const failAt of [[1], [3], [1, 2, 3, 4, 5]]) {
          assertEquals(await upload(file, failAt), whole, file);
        }
      }
    }
  } finally {
    console.error = log;
  }
});

Deno.test("The answer to a bad CSV row says what the rows above it proved", async () => {
  const app = new Hono().post("/", deserializer(schema), async (c) => {
    return c.json((await Array.fromAsync(c.var.records)).length);
  });
  const body = new Blob(["id;price;on\n1;1,5;1/13/2026\nx;1;1/1/2026\n"]);
  const { resumeAs } = await (await app.request("/", { method: "POST", body })).json();
  assertEquals(resumeAs, "text/csv; decimal=comma; dates=mdy");
});
