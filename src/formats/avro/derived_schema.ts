// From a type to an Avro schema that holds its values, in the forms that other Avro libraries know.
import { MAX_DEPTH } from "../../limits.ts";
import { textParser } from "../../types/from_text.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import { formatPath } from "../../types/mismatch.ts";
import type { BareType, CompositeShape, Field, Literal, ScalarShape, Shape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { type TypeLike, typeOf } from "../../types/type_like.ts";
import { findWrapper, optionalOf, unwrap } from "../../types/wrappers.ts";

/** Options for {@link avroSchemaOf}. */
export interface AvroSchemaOfOptions {
  /** The name of the outermost record, with any namespace. The default is its class's name, or `"Record"`. */
  readonly name?: string;
  /** The unit of `INSTANT`, `EPOCH` and `LOCAL_DATE_TIME`. The default is `"us"`; `"ns"` ends in the year 2262. */
  readonly timeUnit?: "ms" | "us" | "ns";
}

/** A type's name, or its declaration. */
type Branch = string | { readonly type: string; readonly [attribute: string]: unknown };
type Path = readonly string[];

const NAME = /^[A-Za-z_]\w*$/;
const FULL_NAME = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/;
const UNITS = { ms: "millis", us: "micros", ns: "nanos" };

/** The Avro schema for a type's values, as parsed JSON. Throws a TypeError that names any part that has none. */
export function avroSchemaOf(type: TypeLike, options: AvroSchemaOfOptions = {}): string | object {
  const { name, timeUnit } = options;
  if (name !== undefined && !FULL_NAME.test(name)) {
    throw new TypeError(`${name} is no valid name for an Avro record`);
  }
  if (timeUnit !== undefined && !Object.hasOwn(UNITS, timeUnit)) {
    throw new TypeError('timeUnit must be "ms", "us" or "ns"');
  }
  return unionOf(new Deriver(options).branchesOf(typeOf(type), []));
}

function unionOf(branches: Branch[]): Branch | Branch[] {
  return branches.length === 1 ? branches[0] : branches;
}

function refuse(path: Path, problem: string): never {
  throw new TypeError(`Cannot derive an Avro schema at ${formatPath(path.slice(0, 20))}: ${problem}`);
}

class Deriver {
  readonly #options: AvroSchemaOfOptions;
  /** Avro declares a record or an enum once, and names it from then on. */
  readonly #names = new Map<Shape, string>();
  readonly #taken = new Set<string>();
  #depth = 0;

  constructor(options: AvroSchemaOfOptions) {
    this.#options = options;
  }

  /** One branch, or those of a union. `label` is what a record or an enum is named after. */
  branchesOf(type: TypeInformation, path: Path, label = path.at(-1)): Branch[] {
    if (++this.#depth > MAX_DEPTH / 4) refuse(path, "only a record can hold itself");
    const branches = this.#bareBranches(unwrap(type), path, label);
    this.#depth--;
    return findWrapper(type, "NULLABLE") ? withNull(branches) : branches;
  }

  #bareBranches(type: BareType, path: Path, label?: string): Branch[] {
    const { shape } = type;
    const schemaOf = (part: TypeInformation) => unionOf(this.branchesOf(part, path, label ?? "Item"));
    if (isScalar(shape)) return [this.#scalar(shape, label)];
    if (isCollection(shape)) {
      const isBytes = shape.kind === "PRIMITIVE_ARRAY" && shape.element.shape.kind === "BYTE";
      return [isBytes ? "bytes" : { type: "array", items: schemaOf(shape.element) }];
    }
    if (isComposite(shape)) {
      const subclasses = Object.entries(shape.subclasses ?? {});
      const own = label === undefined ? undefined : shape.class?.name || label;
      return [
        this.#record(shape, path, own),
        ...subclasses.map(([name, each]) => this.#record(each.shape as CompositeShape, path, name)),
      ];
    }
    switch (shape.kind) {
      case "MAP":
        if (!textParser(unwrap(shape.key))) {
          refuse(path, `a map's keys need a text form, which ${shape.key} lacks`);
        }
        return [{ type: "map", values: schemaOf(shape.value) }];
      case "RECORD":
        return [{ type: "map", values: schemaOf(shape.value) }];
      case "UNION":
        return Object.entries(shape.variants).map(([name, each]) =>
          this.#record(each.shape as CompositeShape, path, name)
        );
      case "EITHER":
      case "ANY_OF": {
        const options = shape.kind === "ANY_OF" ? shape.options : [shape.left, shape.right];
        const branches = options.flatMap((option) => this.branchesOf(option, path, label ?? "Choice"));
        return distinct(branches, path, shape.kind === "ANY_OF");
      }
      case "GENERIC":
        return refuse(path, "the type does not say what the value is");
    }
  }

  #scalar(shape: ScalarShape, label?: string): Branch {
    const logical = (type: string, logicalType: string) => ({ type, logicalType });
    const unit =
      UNITS[this.#options.timeUnit ?? (shape.kind === "EPOCH" && shape.unit === "ns" ? "ns" : "us")];
    switch (shape.kind) {
      case "VOID":
        return "null";
      case "BOOLEAN":
        return "boolean";
      case "BYTE":
      case "SHORT":
      case "INT":
        return "int";
      case "LONG":
      case "SAFE_LONG":
        return "long";
      case "FLOAT":
        return "float";
      case "DOUBLE":
        return "double";
      // Avro's decimal needs a precision, and few libraries know its big-decimal.
      case "BIG_INT":
      case "BIG_DEC":
      case "STRING":
      case "CHAR":
        return "string";
      case "DECIMAL":
        return { ...logical("bytes", "decimal"), precision: shape.precision, scale: shape.scale };
      case "BYTES":
      case "HEX":
        return "bytes";
      case "DATE":
        return logical("long", "timestamp-millis");
      case "INSTANT":
      case "EPOCH":
        return logical("long", `timestamp-${unit}`);
      case "LOCAL_DATE":
        return logical("int", "date");
      case "LOCAL_TIME":
        return logical("long", "time-micros");
      case "LOCAL_DATE_TIME":
        return logical("long", `local-timestamp-${unit}`);
      case "LITERAL":
        return primitiveOf(shape.value);
      case "ENUM": {
        const { names: symbols, other } = shape;
        if (!symbols.every((symbol) => NAME.test(symbol))) return "string";
        const rest = { symbols, ...other !== undefined && { default: other } };
        return this.#names.get(shape) ?? { type: "enum", name: this.#name(shape, label ?? "Enum"), ...rest };
      }
    }
  }

  #record(shape: CompositeShape, path: Path, label?: string): Branch {
    if (shape.rest === "keep") refuse(path, "a record has no room for fields that it does not name");
    const known = this.#names.get(shape);
    if (known) return known;
    const name = this.#name(shape, label);
    return {
      type: "record",
      name,
      fields: shape.fields.map((field) => this.#field(field, [...path, field.wireName])),
    };
  }

  /** A default lets the field be added to a subject. It must be of a union's first branch. */
  #field({ wireName: name, type }: Field, path: Path): object {
    if (!NAME.test(name)) {
      refuse(path, "Avro's names have only letters, digits and underscores; use Types.NAMED");
    }
    const branches = this.branchesOf(type, path);
    const optional = optionalOf(type);
    if (!optional) return { name, type: unionOf(branches) };
    const { fallback } = optional;
    if (fallback === undefined || fallback === null) {
      return { name, type: unionOf(withNull(branches)), default: null };
    }
    const values = branches.filter((branch) => branch !== "null");
    const given = values.length === 1 ? defaultOf(fallback, values[0], unwrap(type).shape) : undefined;
    if (given === undefined) return { name, type: unionOf(branches) };
    return { name, type: unionOf(branches.length > 1 ? [values[0], "null"] : values), default: given };
  }

  /** Only the outermost record has no label. Inner names take its namespace. */
  #name(shape: Shape, label?: string): string {
    const given = label === undefined ? this.#options.name : undefined;
    const spelled = label ?? ((shape as CompositeShape).class?.name || "Record");
    const words = spelled.replace(/(?:^|[^A-Za-z0-9]+)([A-Za-z0-9]?)/g, (_, first) => first.toUpperCase());
    const base = given?.replace(/.*\./, "") ?? words.replace(/^(?![A-Za-z])/, "_");
    let name = base;
    for (let n = 2; this.#taken.has(name); n++) name = base + n;
    this.#taken.add(name);
    this.#names.set(shape, name);
    return given ?? name;
  }
}

function primitiveOf(value: Literal): string {
  if (typeof value !== "number") return typeof value;
  return Object.is(value, value | 0) ? "int" : "double";
}

function withNull(branches: Branch[]): Branch[] {
  return ["null", ...branches.filter((branch) => branch !== "null")];
}

/** A union may hold each unnamed type once. Branches that are the same become one, if nothing tells them apart. */
function distinct(branches: Branch[], path: Path, mayMerge: boolean): Branch[] {
  const byType = new Map<unknown, Branch>();
  for (const branch of branches) {
    const key = typeof branch === "string" ? branch : branch.name ?? branch.type;
    const twin = byType.get(key);
    const isSame = Object(twin).name !== undefined || JSON.stringify(twin) === JSON.stringify(branch);
    if (!twin) byType.set(key, branch);
    else if (!mayMerge || !isSame) refuse(path, `a union cannot have two branches of ${key}`);
  }
  return [...byType.values()];
}

/** A field's default as a schema spells it, for the values that JSON can hold as they are. */
function defaultOf(fallback: unknown, branch: Branch, shape: Shape): unknown {
  if (Array.isArray(fallback)) return fallback.length === 0 ? [] : undefined;
  if (typeof fallback === "bigint" && branch === "long") {
    return Number.isSafeInteger(Number(fallback)) ? Number(fallback) : undefined;
  }
  if (typeof fallback === "string") {
    return branch === "string" || shape.kind === "ENUM" ? fallback : undefined;
  }
  return typeof fallback === "boolean" || Number.isFinite(fallback) ? fallback : undefined;
}
