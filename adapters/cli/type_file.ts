import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { typeFromJson, typeFromJsonSchema, type TypeInformation, type TypeLike, typeOf } from "../../mod.ts";
import { messageOf } from "../../src/errors.ts";
import { typeFromAvroSchema } from "../avro/mod.ts";
import { UsageError } from "./arguments.ts";
import type { Reading } from "./formats.ts";

/** What `--type` says. It is empty without the flag. */
export interface GivenType {
  readonly type?: TypeInformation;
  /** The schema that `type` was made from. */
  readonly avroSchema?: string;
  /** `type` comes from the header of the input, and not from the flag. */
  readonly isStored?: boolean;
  readonly readProtobuf?: (options: object) => Reading;
}

const SCHEMA_KEYWORDS = ["$schema", "$ref", "type", "properties", "anyOf", "oneOf", "allOf", "enum"];
const OWN_IMPORT = /^(import\s[^"';]+\sfrom\s*)["']@decant\/streams["']/gm;
const OTHER_IMPORT = /\bimport\b(?!:)|\bfrom\s*["']|\brequire\(/;

export async function loadType(path: string): Promise<GivenType> {
  try {
    const bytes = await readFile(path);
    if (/\.(binpb|pb|desc|protoset)$/i.test(path)) {
      return { readProtobuf: (await protobuf()).readerOf(bytes) };
    }
    const text = new TextDecoder().decode(bytes);
    if (/\.m?[jt]s$/i.test(path)) return { type: exportedType(await importModule(path, text)) };
    const json = /\.avsc$/i.test(path) ? { type: "record" } : JSON.parse(text);
    if (json?.type === "record") return { type: typeFromAvroSchema(text), avroSchema: text };
    if (typeof json?.version === "number" && Object.keys(json).length === 2) {
      return { type: typeFromJson(json) };
    }
    if (SCHEMA_KEYWORDS.some((keyword) => json?.[keyword])) return { type: typeFromJsonSchema(json) };
    throw new Error("it is no JSON Schema, no Avro schema, and not what typeToJson writes");
  } catch (cause) {
    throw new UsageError(`cannot load the type in ${path}: ${messageOf(cause)}`, { cause });
  }
}

function protobuf() {
  return import("./protobuf.ts").catch((cause) => {
    throw new Error(`protobuf needs @bufbuild/protobuf, installed beside this package (${messageOf(cause)})`);
  });
}

/** A module that imports only this library gets the command's own copy, so it loads from any folder. */
async function importModule(path: string, source: string): Promise<object> {
  const code = source.replace(OWN_IMPORT, "").replace(/"(?:[^"\\\n]|\\.)*"/g, '""');
  if (OTHER_IMPORT.test(code)) return import(pathToFileURL(path).href);

  const library = JSON.stringify(new URL(`../../mod.${import.meta.url.slice(-2)}`, import.meta.url).href);
  const folder = await mkdtemp(join(tmpdir(), "decant-"));
  // What `infer` prints is JavaScript too, and Node before 22.18 runs no TypeScript.
  const runsTypeScript = process.features.typescript || process.versions.deno || process.versions.bun;
  const copy = join(folder, runsTypeScript && /ts$/i.test(path) ? "type.mts" : "type.mjs");
  try {
    await writeFile(copy, source.replace(OWN_IMPORT, (_, start) => start + library));
    return await import(pathToFileURL(copy).href);
  } finally {
    await rm(folder, { recursive: true });
  }
}

function exportedType(exports: object): TypeInformation {
  const all = "default" in exports ? [exports.default] : Object.values(exports);
  if (all.length !== 1) throw new Error("it needs a default export");
  return typeOf(all[0] as TypeLike);
}
