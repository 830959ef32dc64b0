// The types of a fixed size, all big-endian.
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { EnumShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { damaged, misfit } from "./faults.ts";
import type { Serializer } from "./slot.ts";

const WORD = 2 ** 32;
/** A NaN's other bits differ by processor. Java always writes these. */
const FLOAT_NAN = [0x7f, 0xc0, 0, 0];
const DOUBLE_NAN = [0x7f, 0xf8, 0, 0, 0, 0, 0, 0];

function integer(kind: "BYTE" | "SHORT" | "INT", value: unknown): number {
  const { min, max } = TRAITS[kind];
  if (typeof value === "number" && Number.isInteger(value) && value <= max! && value >= min!) return value;
  throw misfit(Types[kind], value);
}

export const BYTE: Serializer = {
  read: (input) => input.view.getInt8(input.take(1)),
  write: (output, value) => output.byte(integer("BYTE", value)),
};

export const SHORT: Serializer = {
  read: (input) => input.view.getInt16(input.take(2)),
  write: (output, value) => output.short(integer("SHORT", value)),
};

export const INT: Serializer = {
  read: (input) => input.int(),
  write: (output, value) => output.int(integer("INT", value)),
};

export const LONG: Serializer = {
  read: (input) => input.long(),
  write(output, value) {
    if (typeof value !== "bigint" || value !== BigInt.asIntN(64, value)) throw misfit(Types.LONG, value);
    output.long(value);
  },
};

export const SAFE_LONG: Serializer = {
  read(input) {
    const at = input.take(8);
    const value = input.view.getInt32(at) * WORD + input.view.getUint32(at + 4);
    if (Number.isSafeInteger(value)) return value;
    throw new Mismatch("SAFE_LONG", String(input.view.getBigInt64(at)), "use Types.LONG");
  },
  write(output, value) {
    if (typeof value !== "number" || !Number.isSafeInteger(value)) throw misfit(Types.SAFE_LONG, value);
    output.int(Math.floor(value / WORD));
    output.int(value | 0);
  },
};

export const FLOAT: Serializer = {
  read: (input) => input.view.getFloat32(input.take(4)),
  write(output, value) {
    if (typeof value !== "number" || Number.isFinite(value) !== Number.isFinite(Math.fround(value))) {
      throw misfit(Types.FLOAT, value);
    }
    if (Number.isNaN(value)) return output.raw(FLOAT_NAN);
    const at = output.reserve(4);
    output.view.setFloat32(at, value);
  },
};

export const DOUBLE: Serializer = {
  read: (input) => input.view.getFloat64(input.take(8)),
  write(output, value) {
    if (typeof value !== "number") throw misfit(Types.DOUBLE, value);
    if (Number.isNaN(value)) return output.raw(DOUBLE_NAN);
    const at = output.reserve(8);
    output.view.setFloat64(at, value);
  },
};

export const BOOLEAN: Serializer = {
  read: (input) => input.flag(),
  write(output, value) {
    if (typeof value !== "boolean") throw misfit(Types.BOOLEAN, value);
    output.byte(value ? 1 : 0);
  },
};

export const CHAR: Serializer = {
  read: (input) => String.fromCharCode(input.view.getUint16(input.take(2))),
  write(output, value) {
    if (typeof value !== "string" || value.length !== 1) throw misfit(Types.CHAR, value);
    output.short(value.charCodeAt(0));
  },
};

export const VOID: Serializer = {
  nullBytes: [0],
  read(input) {
    throw damaged("the zero byte of a VOID", input.byte());
  },
  write(_, value) {
    throw misfit(Types.VOID, value);
  },
};

export function enumSerializer(type: TypeInformation, { names, other }: EnumShape): Serializer {
  const ordinals = new Map<unknown, number>(names.map((name, ordinal) => [name, ordinal]));
  return {
    read(input) {
      const ordinal = input.int();
      if (ordinal >= 0 && ordinal < names.length) return names[ordinal];
      if (ordinal >= 0 && other !== undefined) return other;
      throw new Mismatch(String(type), `the ordinal ${ordinal}`);
    },
    write(output, value) {
      const ordinal = ordinals.get(value);
      if (ordinal === undefined) throw misfit(type, value);
      output.int(ordinal);
    },
  };
}
