// What PostgreSQL and SQLite export is read exactly or refused by name, and what Decant writes loads back equal.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  type DeserializationSchema,
  JsonDeserializationSchema,
  Types,
} from "@decant/streams";
import { writeCsv } from "../portable/csv/reading.ts";
import { read, text } from "../support/streams.ts";
import { openSqlite, startPostgres } from "./databases/programs.ts";
import { type Column, COLUMNS, READ_ONLY, Refused } from "./databases/values.ts";

const POSTGRES_TEXT = {
  header: false,
  delimiter: "\t",
  quote: false,
  escape: "\\",
  nullLiteral: "\\N",
} as const;
const SQLITE_TEXT = { header: false, delimiter: "|", quote: false } as const;
const AS_WRITTEN = { escapeFormulas: false };

const typeOf = ({ type }: Column) => Types.POJO({ id: Types.INT, v: Types.NULLABLE(type) });
const csv = (column: Column, options?: CsvReadingOptions) =>
  new CsvDeserializationSchema(typeOf(column), options);
const json = (column: Column) => new JsonDeserializationSchema(typeOf(column));
const only = (column: Column, keep: (text: string | null, value: unknown) => boolean): Column => ({
  ...column,
  values: column.values.filter(([text, value]) => keep(text, value)),
});
const writable = (column: Column) => only(column, (_, value) => !(value instanceof Refused));
const recordsOf = ({ values }: Column) => values.map(([, v], id) => ({ id, v }));

function insert({ values }: Column): string {
  const rows = values.map(([text], id) =>
    `(${id}, ${text === null ? "null" : `'${text.replaceAll("'", "''")}'`})`
  );
  return `insert into t values ${rows}`;
}

/** With no quotes around them, these have two readings in CSV. The error must say so. */
const DOUBTFUL = new Map<string | null, string>([["\\N", "nullLiteral"], ["a\ufeffb", "byte-order mark"]]);

async function assertRead(column: Column, exported: Uint8Array, schema: DeserializationSchema<unknown>) {
  const { records, rejected, error } = await read([exported], schema, { setAside: true });
  assertEquals(error, undefined);
  for (const [id, [given, v]] of column.values.entries()) {
    const refusal = rejected.find(({ index }) => index === id)?.message;
    if (v instanceof Refused) assertStringIncludes(String(refusal), v.mention);
    else if (refusal && DOUBTFUL.has(given)) assertStringIncludes(refusal, DOUBTFUL.get(given)!);
    else assertEquals([refusal, records.shift()], [undefined, { id, v }], JSON.stringify(given));
  }
  assertEquals(records, []);
}

Deno.test("PostgreSQL", async (t) => {
  using postgres = startPostgres();
  const { sql } = postgres;
  const fill = (column: Column) =>
    sql(`drop table if exists t, loaded; create table t (id int, v ${column.postgres}); ${insert(column)};
      create table loaded (like t)`);

  for (const [name, column] of Object.entries({ ...COLUMNS, ...READ_ONLY })) {
    await t.step(`exports ${name}`, async () => {
      fill(column);
      await assertRead(column, sql("copy t to stdout csv header"), csv(column));
      await assertRead(column, sql("copy t to stdout csv"), csv(column, { header: false }));
      await assertRead(column, sql("copy t to stdout"), csv(column, POSTGRES_TEXT));
      await assertRead(column, sql("select row_to_json(t) from t"), json(column));
      await assertRead(column, sql("select json_agg(t) from t"), json(column));
    });
  }

  for (const [name, all] of Object.entries(COLUMNS)) {
    await t.step(`loads ${name}`, async () => {
      const column = writable(all);
      const records = recordsOf(column);
      const One = Types.POJO({ v: Types.NULLABLE(column.type) });
      fill(column);
      const loads = [
        ["id, v", "csv header", await writeCsv(typeOf(column), records, AS_WRITTEN)],
        ["id, v", "", await writeCsv(typeOf(column), records, { ...AS_WRITTEN, ...POSTGRES_TEXT })],
        ["v", "csv header", await writeCsv(One, records, AS_WRITTEN)],
      ];
      for (const [columns, format, file] of loads) {
        sql("truncate loaded");
        postgres.load(`loaded (${columns})`, format, file);
        const [loaded, original] = ["loaded", "t"].map((table) =>
          text(sql(`copy ${table} (${columns}) to stdout`))
        );
        assertEquals(loaded, original);
      }
    });
  }

  await t.step("exports the nulls of one column as blank lines", async () => {
    const exported = sql("copy (values (null), (''), ('a'), (null)) to stdout csv header");
    const type = Types.POJO({ column1: Types.NULLABLE(Types.STRING) });
    const { records } = await read([exported], new CsvDeserializationSchema(type));
    assertEquals(records.map((record) => record.column1), [null, "", "a", null]);
  });

  await t.step("exports text and arrays that are refused by name, where options are lacking", async () => {
    const cases = [
      ["copy (select 1, null) to stdout", Types.STRING, "nullLiteral"],
      ["copy (select 1, array['a', 'b']) to stdout csv", Types.LIST(Types.STRING), "arrayDelimiter"],
      ["copy (select 1, array[10, 200]) to stdout csv", Types.LIST(Types.INT), "arrayDelimiter"],
    ] as const;
    for (const [command, type, option] of cases) {
      const { error } = await read(
        [sql(command)],
        csv({ type, postgres: "", values: [] }, { header: false }),
      );
      assertStringIncludes(String(error?.message), option);
    }
  });
});

Deno.test("SQLite", async (t) => {
  using sqlite = openSqlite();
  const { sql } = sqlite;
  const fill = (column: Column) => {
    sql("drop table if exists t; drop table if exists loaded");
    sql(
      `create table t (id integer, v ${column.sqlite}); create table loaded (id integer, v ${column.sqlite})`,
    );
    sql(insert(column));
  };

  for (const [name, column] of Object.entries(COLUMNS).filter(([, { sqlite }]) => sqlite)) {
    await t.step(`exports ${name}`, async () => {
      fill(column);
      await assertRead(column, sql("select * from t", "-csv", "-header"), csv(column));
      await assertRead(column, sql("select * from t", "-json"), json(column));
      // Its text has no quotes or escapes, so it cannot show empty text, a pipe or a line break.
      const shown = only(column, (text) => text === null || !/^$|[|\r\n]/.test(text));
      fill(shown);
      await assertRead(shown, sql("select * from t"), csv(shown, { ...SQLITE_TEXT, nullLiteral: [] }));
    });

    await t.step(`loads ${name}`, async () => {
      // Its import knows no null.
      const filled = only(writable(column), (text) => text !== null);
      fill(filled);
      sqlite.save("t.csv", await writeCsv(typeOf(filled), recordsOf(filled), AS_WRITTEN));
      const shown = name === "timestamp" ? "replace(v, 'T', ' ')" : "quote(v)";
      sql(".import --csv --skip 1 t.csv loaded");
      const [loaded, original] = ["loaded", "t"].map((table) =>
        text(sql(`select id, ${shown} from ${table}`))
      );
      assert(original !== "");
      assertEquals(loaded, original);
    });
  }
});
