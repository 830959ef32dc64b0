// Every file of JSON, read as a type that names all its fields: with the kernel, and without it.
import { assert, assertEquals } from "@std/assert";
import { readdirSync } from "node:fs";
import { Framing, JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { watchKernel, withoutKernel } from "../../support/kernel.ts";
import { concat, cut, read, summary, text } from "../../support/streams.ts";
import type { Check } from "../main.ts";

const { BOOLEAN, DOUBLE, GENERIC, INT, LIST, NULLABLE, OPTIONAL, POJO, STRING } = Types;
const untyped = new JsonDeserializationSchema(GENERIC);

/** The type of the first value that is not null. Others may not fit it. */
function typeFor(values: unknown[]): TypeInformation {
  const given = values.filter((value) => value !== null && value !== undefined);
  const [first] = given;
  if (Array.isArray(first)) return LIST(NULLABLE(typeFor(given.filter(Array.isArray).flat())));
  if (typeof first !== "object") {
    return {
      string: STRING,
      number: DOUBLE,
      bigint: Types.LONG,
      boolean: BOOLEAN,
    }[typeof first as "string"] ?? GENERIC;
  }
  const objects = given.filter((value) => typeof value === "object") as Record<string, unknown>[];
  const keys = [...new Set(objects.flatMap(Object.keys))];
  return POJO(
    Object.fromEntries(
      keys.map((key) => [key, OPTIONAL(NULLABLE(typeFor(objects.map((each) => each[key]))))]),
    ),
  );
}

/** Returns how many messages the kernel read, and how many there are. */
async function compare(
  input: Uint8Array,
  type: TypeInformation,
  framing: Framing,
): Promise<[number, number]> {
  const schema = new JsonDeserializationSchema(type);
  const outcome = async () => summary(await read(cut(input, 65_536), schema, { framing, setAside: true }));
  using kernel = watchKernel();
  const fast = await outcome();
  using _ = withoutKernel();
  assertEquals(fast, await outcome());
  return [kernel.decoded, fast.records.length];
}

async function stream(path: string, framing: Framing): Promise<void> {
  const input = await Deno.readFile(path);
  const { records } = await read([input], untyped, { framing, setAside: true });
  const [byKernel, count] = await compare(input, typeFor(records), framing);
  assert(byKernel >= count && (count > 0 || records.length === 0), `the kernel read ${byKernel} of ${count}`);
}

async function suiteCase(name: string, json: Uint8Array): Promise<void> {
  const valid = name.startsWith("y_");
  const own = valid ? [typeFor([JSON.parse(text(json))])] : [];
  const message = concat('{"field":', json, ',"n":1}');
  for (const field of [...own, LIST(STRING), LIST(DOUBLE), LIST(INT), POJO({ a: STRING })]) {
    assertEquals((await compare(message, POJO({ field, n: INT }), Framing.whole()))[0], +valid);
  }
  assertEquals((await compare(message, POJO({ n: INT }), Framing.whole()))[0], +valid);
}

export default function* (corpus: string): Generator<Check> {
  for (const line of Deno.readTextFileSync(`${corpus}/json/jsontestsuite.jsonl`).trim().split("\n")) {
    const { name, base64 } = JSON.parse(line);
    yield [name, () => suiteCase(name, Uint8Array.fromBase64(base64))];
  }
  yield ["gemini-stream-array.json", () => stream(`${corpus}/json/gemini-stream-array.json`, Framing.json())];
  for (const [folder, framing] of [["ndjson", Framing.lines()], ["sse", Framing.sse()]] as const) {
    const files = readdirSync(`${corpus}/${folder}`, { recursive: true, encoding: "utf8" });
    for (const file of files.filter((each) => each.endsWith(`.${folder}`))) {
      yield [file, () => stream(`${corpus}/${folder}/${file}`, framing)];
    }
  }
}
