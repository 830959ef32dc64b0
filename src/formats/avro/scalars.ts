// The readers of single values: Avro's promotions, wherever they lose nothing.
import { textIn } from "../../bytes/quick_text.ts";
import { textParser } from "../../types/from_text.ts";
import { isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { LiteralShape, ScalarShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOfContent } from "../../types/weights.ts";
import { charge } from "../../weight.ts";
import type { DatumInput, Read } from "./datum_input.ts";
import { logicalReader } from "./logical_readers.ts";
import type { ScalarNode } from "./node.ts";
import { throwMismatch } from "./steps.ts";

export const readNull: Read = () => null;
export const readBoolean: Read = (input) => input.boolean();
export const readInt: Read = (input) => input.int();
export const readLong: Read = (input) => input.long();
export const readFloat: Read = (input) => input.float();
export const readDouble: Read = (input) => input.double();

export function readString(input: DatumInput): string {
  const length = input.length();
  charge(length);
  const text = textIn(input.buffer, input.take(length), input.at);
  // One character above Latin-1 makes V8 keep two bytes for every character.
  if (text.length < length) charge(Math.max(0, 2 * text.length - length));
  return text;
}

export function readSafeLong(input: DatumInput): number {
  const value = input.long();
  if (typeof value === "number") return value;
  throw new Mismatch("SAFE_LONG", String(value), "use Types.LONG");
}

/** Reads what `writer` wrote as `type`, which has no wrappers. Returns `undefined` if it never can. */
export function scalarReader(writer: ScalarNode, type: TypeInformation): Read | undefined {
  const { shape } = type;
  const logical = logicalReader(writer, type);
  if (logical) return logical;
  if (shape.kind === "GENERIC") return INTEGER_READERS[writer.type];
  if (shape.kind === "PRIMITIVE_ARRAY" && shape.element.shape.kind === "BYTE") {
    const read = bytesReader(writer);
    return read ? (input) => new Int8Array(read(input).buffer) : undefined;
  }
  return isScalar(shape) ? plainReader(writer, type, shape) ?? undefined : undefined;
}

const INTEGER_READERS: Partial<Record<ScalarNode["type"], Read>> = { int: readInt, long: readLong };

/** Null where the writer's type is none that holds this kind. */
function plainReader(writer: ScalarNode, type: TypeInformation, shape: ScalarShape): Read | null {
  const from = (readers: Partial<Record<ScalarNode["type"], Read>>) => readers[writer.type] ?? null;
  const parse = throwingParser(type);
  const fromText: Read = (input) => parse!(input.string());
  switch (shape.kind) {
    case "VOID":
    case "EPOCH":
      return null;
    case "BOOLEAN":
      return from({ boolean: readBoolean });
    case "STRING":
      return from({ string: readString, bytes: readString });
    case "BYTES":
      return bytesReader(writer);
    case "HEX":
      return from({ string: fromText }) ?? bytesReader(writer);
    case "BYTE":
    case "SHORT":
      return from({ int: narrowReader(type) });
    case "INT":
      return from({ int: readInt });
    case "SAFE_LONG":
      return from({ int: readInt, long: readSafeLong });
    case "LONG":
      return from({ int: readIntAsBigInt, long: readBigInt });
    case "BIG_INT":
      return from({ int: readIntAsBigInt, long: readBigInt, string: fromText });
    case "FLOAT":
      return from({ int: readInt, long: exactFloatReader(type), float: readFloat });
    case "DOUBLE":
      return from({ int: readInt, long: exactFloatReader(type), float: readFloat, double: readDouble });
    case "LITERAL":
      return literalReader(writer, type, shape);
    // Avro has no word for these, or Java writes them as text.
    case "CHAR":
    case "ENUM":
    case "BIG_DEC":
    case "DECIMAL":
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return from({ string: fromText });
  }
}

/** Turns text into a value of `type`, or throws the mismatch. */
export function throwingParser(type: TypeInformation): ((text: string) => unknown) | undefined {
  const parse = textParser(type);
  return parse && ((text) => {
    const value = throwMismatch(parse(text));
    charge(weightOfContent(value));
    return value;
  });
}

function literalReader(
  writer: ScalarNode,
  type: TypeInformation,
  { value, open }: LiteralShape,
): Read | null {
  const readers: Record<string, Partial<Record<ScalarNode["type"], Read>>> = {
    string: { string: (input) => input.string() },
    boolean: { boolean: readBoolean },
    number: { ...INTEGER_READERS, float: readFloat, double: readDouble },
  };
  const read = (open ? Object.assign({}, ...Object.values(readers)) : readers[typeof value])[writer.type] ??
    null;
  return read && ((input) => {
    const sent = read(input);
    if (sent === value || open) return value;
    throw new Mismatch(String(type), show(sent));
  });
}

function narrowReader(type: TypeInformation): Read {
  const { min, max } = TRAITS[type.shape.kind];
  return (input) => {
    const value = input.int();
    if (value >= min! && value <= max!) return value;
    throw new Mismatch(String(type), String(value));
  };
}

function exactFloatReader(type: TypeInformation): Read {
  return (input) => {
    const value = input.long();
    if (typeof value === "number" || BigInt(Number(value)) === value) return Number(value);
    throw new Mismatch(String(type), String(value), "use Types.LONG");
  };
}

const readIntAsBigInt: Read = (input) => BigInt(input.int());

const words = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Hot code. `BigInt()` of a number past 32 bits is a call out of optimised code, and this is not. */
function readBigInt(input: DatumInput): bigint {
  const value = input.long();
  if (typeof value !== "number") return value;
  words.setInt32(0, value | 0, true);
  words.setInt32(4, Math.floor(value / 2 ** 32), true);
  return words.getBigInt64(0, true);
}

function bytesReader(writer: ScalarNode): ((input: DatumInput) => Uint8Array) | null {
  if (writer.type !== "bytes" && writer.type !== "string" && writer.type !== "fixed") return null;
  const size = writer.type === "fixed" ? writer.size : undefined;
  return (input) => {
    const start = input.take(size ?? input.length());
    charge(input.at - start);
    return input.bytes.slice(start, input.at);
  };
}
