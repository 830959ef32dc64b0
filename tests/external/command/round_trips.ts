// round_trips.ts COMMAND_MODULE SCRATCH FILE...: takes each file through the command, all in one process, on any runtime.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { capturing } from "../../cli/capture.ts";
import { assertSameRecords } from "../../cli/compare.ts";

const [module, scratch, ...files] = process.argv.slice(2);
if (!("Temporal" in globalThis)) await import("temporal-polyfill/global");
const { decant, succeed } = capturing((await import(pathToFileURL(module).href)).run);

/** What a format is right to refuse. */
const CANNOT_HOLD: Record<string, RegExp> = {
  csv: /an element with no ;|not written as null is|a list that is more than|a row can hold|CSV cannot hold/,
};

function save(name: string, content: string | Uint8Array): string {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** Returns the formats that could not hold the typed records. */
async function roundTrip(file: string): Promise<string[]> {
  const isCsv = file.endsWith(".csv");
  const untyped = (await succeed([file])).stdout;
  const source = (await succeed(["infer", file])).stdout;
  const type = save("type.ts", source);
  const typed = (await succeed([file, "-t", type])).stdout;
  const cells = { cells: true, absentIsNull: true, numbersAsText: true };
  // Untyped, Avro's decimals are text.
  assertSameRecords(
    untyped,
    typed,
    isCsv ? cells : { numbersAsText: file.endsWith(".avro") || /ANY_OF\(.*STRING.*DEC/.test(source) },
  );

  const unable = [];
  for (const to of ["ndjson", "json", "csv", "avro", "msgpack"]) {
    const flags = ["--to", to, ...to === "csv" ? ["-O", "escapeFormulas=false"] : []];
    const written = await decant([file, "-t", type, ...flags]);
    if (CANNOT_HOLD[to]?.test(written.stderr)) unable.push(to);
    else if (written.code !== 0) throw new Error(`--to ${to}: ${written.stderr}`);
    else {
      const copy = save(`copy.${to}`, written.output);
      const back = await decant([copy, "-t", type]);
      // CSV holds nested values as JSON, which only an untyped read gives back.
      if (to === "csv" && /cannot hold|needs a field/.test(back.stderr)) unable.push(to);
      else if (back.code !== 0) throw new Error(`from ${to}: ${back.stderr}`);
      else {
        const leeway = to === "csv" && /ANY_OF|GENERIC|RECORD/.test(source)
          ? cells
          : { absentIsNull: to === "avro" || to === "csv" };
        check(to, () => assertSameRecords(typed, back.stdout, leeway));
      }
    }
    if (to !== "csv" || !unable.includes(to) || !/^\{"/.test(untyped)) continue;
    const back = await succeed([save("copy.csv", (await succeed([file, ...flags])).output)]);
    check("untyped csv", () => assertSameRecords(untyped, back.stdout, cells));
  }
  return unable;
}

function check(format: string, compare: () => void): void {
  try {
    compare();
  } catch (error) {
    throw new Error(`through ${format}: ${(error as Error).message}`);
  }
}

const counts = { passed: 0, failed: 0, "CSV only without the type": 0, "in a codec that is not read": 0 };
for (const file of files) {
  try {
    if ((await roundTrip(file)).length > 0) counts["CSV only without the type"]++;
    counts.passed++;
  } catch (error) {
    const { message } = error as Error;
    if (/codec "(bzip2|xz)" is not supported/.test(message)) counts["in a codec that is not read"]++;
    else {
      counts.failed++;
      console.error(`${file}: ${message}`);
    }
  }
}
console.log(Object.entries(counts).map(([what, count]) => `${count} ${what}`).join(", "));
process.exit(counts.failed > 0 || counts.passed === 0 ? 1 : 0);
