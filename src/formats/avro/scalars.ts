// The readers of single values: Avro's promotions, wherever they lose nothing.
import { textParser } from "../../types/from_text.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { INTEGER_LIMITS } from "../../text/numbers.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { Cursor, Read } from "./cursor.ts";
import { logicalReader } from "./logical_readers.ts";
import type { ScalarNode } from "./node.ts";

/** The types that Avro has no word for, or that Java writes as text, and so may come in a string. */
export const TEXT_KINDS = /^(CHAR|ENUM|BIG_INT|BIG_DEC|DECIMAL|DATE|INSTANT|LOCAL_\w+)$/;

export const readNull: Read = () => null;
export const readBoolean: Read = (cursor) => cursor.boolean();
export const readInt: Read = (cursor) => cursor.int();
export const readLong: Read = (cursor) => cursor.long();
export const readFloat: Read = (cursor) => cursor.float();
export const readDouble: Read = (cursor) => cursor.double();
export const readString: Read = (cursor) => cursor.string();

export function readSafeLong(cursor: Cursor): number {
  const value = cursor.long();
  if (typeof value === "number") return value;
  throw new Mismatch("SAFE_LONG", String(value), "use Types.LONG");
}

/** Reads what `writer` wrote as `type`, which has no wrappers. Returns `undefined` if it never can. */
export function scalarReader(writer: ScalarNode, type: TypeInformation): Read | undefined {
  const { kind } = type.shape;
  const logical = logicalReader(writer, type);
  if (logical) return logical;
  switch (writer.type) {
    case "boolean":
      return kind === "BOOLEAN" ? readBoolean : undefined;
    case "int":
    case "long":
      return integerReader(writer.type, type);
    case "float":
      return kind === "FLOAT" || kind === "DOUBLE" ? readFloat : undefined;
    case "double":
      return kind === "DOUBLE" ? readDouble : undefined;
    case "string": {
      if (kind === "STRING") return readString;
      const parse = TEXT_KINDS.test(kind) && throwingParser(type);
      return parse ? (cursor) => parse(cursor.string()) : bytesReader(type);
    }
    case "bytes":
      return kind === "STRING" ? readString : bytesReader(type);
    case "fixed":
      return bytesReader(type, writer.size);
  }
}

/** Turns text into a value of `type`, or throws the mismatch. */
export function throwingParser(type: TypeInformation): ((text: string) => unknown) | undefined {
  const parse = textParser(type);
  return parse && ((text) => {
    const value = parse(text);
    if (value instanceof Mismatch) throw value;
    return value;
  });
}

function integerReader(written: "int" | "long", type: TypeInformation): Read | undefined {
  const { kind } = type.shape;
  const read = written === "int" ? readInt : readLong;
  const refuse = (value: unknown, advice?: string): never => {
    throw new Mismatch(String(type), String(value), advice);
  };
  switch (kind) {
    case "GENERIC":
      return read;
    case "INT":
      return written === "int" ? read : undefined;
    case "BYTE":
    case "SHORT": {
      if (written === "long") return;
      const limit = INTEGER_LIMITS[kind]!;
      return (cursor) => {
        const value = cursor.int();
        return value <= limit && value >= ~limit ? value : refuse(value);
      };
    }
    case "LONG":
    case "BIG_INT":
      return written === "int" ? (cursor) => BigInt(cursor.int()) : readBigInt;
    case "SAFE_LONG":
      return written === "int" ? read : readSafeLong;
    case "FLOAT":
    case "DOUBLE":
      return written === "int" ? read : (cursor) => {
        const value = cursor.long();
        if (typeof value === "number") return value;
        return BigInt(Number(value)) === value ? Number(value) : refuse(value, "use Types.LONG");
      };
  }
}

const words = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Hot code. `BigInt()` of a number past 32 bits is a call out of optimised code, and this is not. */
function readBigInt(cursor: Cursor): bigint {
  const value = cursor.long();
  if (typeof value !== "number") return value;
  words.setInt32(0, value | 0, true);
  words.setInt32(4, Math.floor(value / 2 ** 32), true);
  return words.getBigInt64(0, true);
}

function bytesReader({ shape }: TypeInformation, size?: number): Read | undefined {
  const copy = (cursor: Cursor) => cursor.bytes.slice(cursor.take(size ?? cursor.length()), cursor.at);
  if (shape.kind === "BYTES") return copy;
  if (shape.kind === "PRIMITIVE_ARRAY" && shape.element.shape.kind === "BYTE") {
    return (cursor) => new Int8Array(copy(cursor).buffer);
  }
}
