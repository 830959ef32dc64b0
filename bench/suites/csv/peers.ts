// Each peer streams the same chunks through its fastest interface, and is told each column's type. Neither
// checks a value, as Decant does.
import Papa from "papaparse";
import { inferSchema, initParser, type Parser } from "udsv";
import type { TypeInformation } from "../../../mod.ts";
import type { CompositeShape } from "../../../src/types/shape.ts";
import { unwrap } from "../../../src/types/wrappers.ts";
import { type Contestant, streamOf } from "../../workload.ts";

function kindsOf(type: TypeInformation): Map<string, string> {
  return new Map(
    (type.shape as CompositeShape).fields.map((field) => [field.name, unwrap(field.type).shape.kind]),
  );
}

async function eachText(input: Uint8Array, take: (text: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  const reader = streamOf(input).getReader();
  for (let chunk; (chunk = (await reader.read()).value);) take(decoder.decode(chunk, { stream: true }));
}

const UDSV_TYPES: Record<string, string> = { STRING: "s", ENUM: "s", DATE: "d", BOOLEAN: "b:true" };

export function udsv(input: Uint8Array, type: TypeInformation): Contestant {
  const kinds = kindsOf(type);
  return async (consume) => {
    let parser: Parser | undefined;
    await eachText(input, (text) => {
      if (!parser) {
        const schema = inferSchema(text);
        for (const column of schema.cols) column.type = (UDSV_TYPES[kinds.get(column.name)!] ?? "n") as never;
        parser = initParser(schema);
      }
      parser.chunk(text, parser.typedObjs as never, (record) => (consume(record), true));
    });
    parser!.end();
  };
}

const CONVERTERS: Record<string, (text: string) => unknown> = {
  STRING: (text) => text || null,
  ENUM: (text) => text,
  DATE: (text) => new Date(text),
  BOOLEAN: (text) => text === "true",
};

/** Papa Parse takes no Web Stream, so it is given the whole text. */
export function papaParse(input: Uint8Array, type: TypeInformation): Contestant {
  const converters = new Map(Array.from(kindsOf(type), ([name, kind]) => [name, CONVERTERS[kind] ?? Number]));
  return async (consume) => {
    let whole = "";
    await eachText(input, (text) => whole += text);
    const transform = (text: string, name: string) => converters.get(name)!(text);
    for (const record of Papa.parse(whole, { header: true, skipEmptyLines: true, transform }).data) {
      consume(record);
    }
  };
}
