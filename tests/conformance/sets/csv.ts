// csv-spectrum, and four real files against the hashes of what Python's csv module read from them.
import { assert, assertEquals } from "@std/assert";
import { createHash } from "node:crypto";
import { CsvDeserializationSchema, decode, type TypeLike, Types } from "../../../mod.ts";
import { watchKernel, withoutKernel } from "../../support/kernel.ts";
import { cut } from "../../support/streams.ts";
import type { Check } from "../main.ts";

interface Expected {
  readonly rowsIncludingHeader: number;
  readonly sha256: string;
}

const readJson = (path: string) => JSON.parse(Deno.readTextFileSync(path));

/** Reads it with the kernel and without. In large chunks, the kernel must take nearly every row. */
async function readCsv<T>(path: string, type: TypeLike<T>, chunkBytes: number): Promise<T[]> {
  const read = () =>
    Array.fromAsync(decode(cut(Deno.readFileSync(path), chunkBytes), new CsvDeserializationSchema(type)));
  using kernel = watchKernel();
  const records = await read();
  const least = chunkBytes < 65_536 ? 0 : Math.floor(0.99 * records.length) - 1;
  assert(kernel.decoded >= least, `the kernel read ${kernel.decoded} of ${records.length}`);
  using _ = withoutKernel();
  assertEquals(records, await read());
  return records;
}

function assertRows(rows: string[][], { rowsIncludingHeader, sha256 }: Expected): void {
  const hash = createHash("sha256").update(rows.map((row) => `${JSON.stringify(row)}\n`).join("")).digest(
    "hex",
  );
  assertEquals([rows.length, hash], [rowsIncludingHeader, sha256]);
}

export default function* (corpus: string): Iterable<Check> {
  const spectrum = `${corpus}/csv/csv-spectrum`;
  for (const { name } of Deno.readDirSync(spectrum)) {
    if (!name.endsWith(".csv")) continue;
    yield [name, async () => {
      const expected = readJson(`${spectrum}/${name.replace(/csv$/, "json")}`);
      for (const size of [1, 65_536]) {
        assertEquals(await readCsv(`${spectrum}/${name}`, Types.GENERIC, size), expected);
      }
    }];
  }
  for (const [name, expected] of Object.entries<Expected>(readJson(`${corpus}/csv/real/expected.json`))) {
    const path = `${corpus}/csv/real/${name}`;
    yield [
      `${name} as lists`,
      async () => assertRows(await readCsv(path, Types.LIST(Types.STRING), 61), expected),
    ];
    yield [`${name} as objects`, async () => {
      const records = await readCsv(path, Types.GENERIC, 65_536) as Record<string, string>[];
      assertRows([Object.keys(records[0]), ...records.map(Object.values)], expected);
    }];
  }
}
