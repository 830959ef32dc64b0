// From an Avro schema's JSON to its nodes. Names are not held to the specification's alphabet, since Java
// itself writes files that break it.
import { clip, DeserializationError } from "../../errors.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { show } from "../../types/mismatch.ts";
import { Types } from "../../types/types.ts";
import type { RegisteredSchema } from "../confluent/registry.ts";
import { JsonDeserializationSchema } from "../json/schema.ts";
import { charge } from "../../weight.ts";
import { logicalOf } from "./logical.ts";
import type { AvroSchema, Named, Node, PrimitiveType, RecordNode } from "./node.ts";
import { withinSchemaLimit } from "./schema_limit.ts";

type Declared = Readonly<Record<string, unknown>>;
type Names = Map<string, Node>;

const MIN_BYTES: Readonly<Record<PrimitiveType, number>> = {
  null: 0,
  boolean: 1,
  int: 1,
  long: 1,
  float: 4,
  double: 8,
  bytes: 1,
  string: 1,
};

const NODE_WEIGHT = 256;

/** Java's parser takes comments, so schema files have them. */
const STRING_OR_COMMENT = /("[^"\\]*(?:\\.[^"\\]*)*"?)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

let exactJson: JsonDeserializationSchema<unknown> | undefined;

/** Throws a TypeError that says what is wrong with the schema. */
export function parseSchema(schema: AvroSchema, references: readonly RegisteredSchema[] = []): Node {
  return withinSchemaLimit(() => new Parser(references, new Map()).parse(jsonOf(schema)));
}

/** The schema as strict JSON, which every library reads. */
export function schemaJson(schema: AvroSchema): string {
  const isJson = typeof schema === "string" && !/^\w+$/.test(schema);
  return isJson ? schema.replace(STRING_OR_COMMENT, "$1") : JSON.stringify(schema);
}

function demand(condition: unknown, problem: () => string): asserts condition {
  if (!condition) throw new TypeError(`The Avro schema is not valid: ${problem()}`);
}

function jsonOf(schema: AvroSchema): unknown {
  if (typeof schema !== "string" || /^\w+$/.test(schema)) return schema;
  try {
    // JSON.parse would round the default of a long.
    exactJson ??= new JsonDeserializationSchema(Types.GENERIC);
    return exactJson.deserialize(encodeUtf8(schemaJson(schema)));
  } catch (error) {
    if (!(error instanceof DeserializationError) || error.code === "too_large") throw error;
    demand(false, () => `it is not JSON: ${error.reason}`);
  }
}

function stringsOf(value: unknown, role: string): string[] {
  const fits = Array.isArray(value) && value.every((each) => typeof each === "string");
  demand(fits, () => `${role} must be an array of strings`);
  return value;
}

class Parser {
  readonly #defined: Names = new Map();
  readonly #imported: Names = new Map();
  #depth = 0;

  constructor(references: readonly RegisteredSchema[], parsed: Map<RegisteredSchema, Parser>) {
    const parsers = references.map((reference) => {
      if (!parsed.has(reference)) {
        const parser = new Parser(reference.references ?? [], parsed);
        parser.parse(jsonOf(reference.schema));
        parsed.set(reference, parser);
      }
      return parsed.get(reference)!;
    });
    // Where references bring two versions of a name, the one referred to directly wins.
    for (const names of [...parsers.map((each) => each.#imported), ...parsers.map((each) => each.#defined)]) {
      names.forEach((node, name) => this.#imported.set(name, node));
    }
  }

  parse(json: unknown, namespace = ""): Node {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    charge(NODE_WEIGHT);
    const node = Array.isArray(json)
      ? this.#union(json, namespace)
      : this.#declaration(typeof json === "string" ? { type: json } : json as Declared, namespace);
    this.#depth--;
    return node;
  }

  #union(json: unknown[], namespace: string): Node {
    const branches = json.map((branch) => this.parse(branch, namespace));
    demand(branches.every((branch) => branch.type !== "union"), () => "a union cannot hold a union");
    return { type: "union", branches, minBytes: 1 };
  }

  #declaration(declared: Declared, namespace: string): Node {
    const type = declared?.type;
    demand(type, () => `expected a type's name, a union or an object with a "type", got ${show(declared)}`);
    if (typeof type !== "string") return this.parse(type, namespace);
    if (Object.hasOwn(MIN_BYTES, type)) {
      const primitive = type as PrimitiveType;
      return { type: primitive, minBytes: MIN_BYTES[primitive], logical: logicalOf(declared), declared };
    }
    switch (type) {
      case "array":
      case "map": {
        const key = type === "map" ? "values" : "items";
        demand(declared[key], () => `every ${type} needs "${key}"`);
        return { type, items: this.parse(declared[key], namespace), minBytes: 1 };
      }
      case "record":
      case "error":
        return this.#record(declared, namespace);
      case "enum": {
        const named = namedOf(declared, namespace);
        const symbols = stringsOf(declared.symbols, `the symbols of ${clip(named.name)}`);
        return this.#define({ type, ...named, symbols, default: declared.default, minBytes: 1 });
      }
      case "fixed": {
        const named = namedOf(declared, namespace);
        const size = declared.size as number;
        demand(Number.isSafeInteger(size) && size >= 0, () => `the fixed ${clip(named.name)} needs a size`);
        return this.#define({ type, ...named, size, minBytes: size, logical: logicalOf(declared) });
      }
    }
    const node = this.#find(qualify(type, namespace)) ?? this.#find(type);
    demand(node, () => `it does not define the type ${show(type)}`);
    return node;
  }

  #record(declared: Declared, enclosing: string): Node {
    const named = namedOf(declared, enclosing);
    const namespace = named.name.slice(0, Math.max(0, named.name.lastIndexOf(".")));
    // A record that holds itself takes at least the byte that ends the recursion.
    const record = this.#define<RecordNode>({ type: "record", ...named, fields: [], minBytes: 1 });
    demand(Array.isArray(declared.fields), () => `the record ${clip(named.name)} needs "fields"`);
    const names = new Set<string>();
    for (const field of declared.fields as Declared[]) {
      const name = field?.name;
      demand(typeof name === "string", () => `a field of ${clip(named.name)} has no name`);
      demand(field.type, () => `the field ${show(name)} has no type`);
      demand(!names.has(name), () => `${clip(named.name)} has two fields named ${show(name)}`);
      names.add(name);
      const aliases = stringsOf(field.aliases ?? [], "aliases");
      record.fields.push({ name, aliases, node: this.parse(field.type, namespace), default: field.default });
    }
    record.minBytes = record.fields.reduce((sum, field) => sum + field.node.minBytes, 0);
    return record;
  }

  #define<N extends Node & Named>(node: N): N {
    demand(!this.#defined.has(node.name), () => `it defines ${show(node.name)} twice`);
    this.#defined.set(node.name, node);
    return node;
  }

  #find(name: string): Node | undefined {
    return this.#defined.get(name) ?? this.#imported.get(name);
  }
}

/** Every name in a namespace repeats it, so a long one would make a small schema large. */
const MAX_NAME_LENGTH = 1024;

function namedOf(declared: Declared, enclosing: string): Named {
  const { name, type } = declared;
  const namespace = declared.namespace ?? enclosing;
  demand(typeof name === "string" && typeof namespace === "string", () => `every ${type} needs a name`);
  const fullName = qualify(name, namespace);
  demand(fullName.length <= MAX_NAME_LENGTH, () => `a name is longer than ${MAX_NAME_LENGTH} characters`);
  charge(fullName.length);
  return { name: fullName, aliases: stringsOf(declared.aliases ?? [], "aliases") };
}

function qualify(name: string, namespace: string): string {
  if (name.startsWith(".")) return name.slice(1);
  return name.includes(".") || !namespace ? name : `${namespace}.${name}`;
}
