// Debezium sends a decimal as base64. It becomes its usual text here, and the text parser that all formats share
// then holds it to the column's type.
import { OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { MAX_DIGITS, tooManyDigits } from "../../limits.ts";
import { fromBase64 } from "../../text/base64.ts";
import { toHex } from "../../text/hex.ts";
import { formatDecimal } from "../../text/numbers.ts";
import { textParser } from "../../types/from_text.ts";
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { DataType } from "../../types/shape.ts";
import { Types } from "../../types/types.ts";
import { charge, STRING } from "../../weight.ts";
import type { Cursor } from "../json/cursor.ts";
import { readElements, readGeneric } from "../json/generic.ts";
import { readerOf } from "../json/plain.ts";
import { startsNumber } from "../json/scalars.ts";
import { plainReader, type ReadColumn, scalarParser, type Spelling, Unsettled } from "./columns.ts";
import { CONNECT_DECIMAL, type ConnectField } from "./connect_schema.ts";
import { describedTime, type TimeHint, timeReader } from "./debezium_times.ts";

/** What is known of a column's encoding: from the message's schema if it has one, or else from the options. */
export interface ColumnHint extends TimeHint {
  readonly decimals?: "precise" | "string";
  readonly binary?: "base64" | "hex";
}

const VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";
const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;

export const debeziumSpelling: Spelling<ColumnHint> = {
  scalar(type) {
    const { time, number, bytes } = TRAITS[type.shape.kind];
    if (time) return timeReader(type);
    if (number) return numberReader(type);
    return bytes ? bytesReader(type) : describedReader(type);
  },
};

/** Where the type asks for no conversion, a decimal or time that the schema names is taken as its text. */
function describedReader(type: DataType): ReadColumn<ColumnHint> {
  const readJson = plainReader(type);
  const isGeneric = type.shape.kind === "GENERIC";
  const parse = isGeneric ? (text: string) => text : scalarParser(type);
  return function read(cursor, hint): unknown {
    const { schema } = hint;
    if (!schema?.name || !parse) return readJson(cursor);
    if (isGeneric && cursor.bytes[cursor.at] === OPEN_BRACKET) {
      return readElements(cursor, () => read(cursor, hint));
    }
    const text = describedTime(cursor, schema) ?? describedDecimal(cursor, schema);
    if (typeof text !== "string") return text ?? readJson(cursor);
    charge(STRING + text.length);
    return parse(text);
  };
}

function describedDecimal(cursor: Cursor, { name, scale }: ConnectField): string | Mismatch | undefined {
  const first = cursor.bytes[cursor.at];
  if (name === VARIABLE_DECIMAL && first === OPEN_BRACE) return variableDecimalText(cursor);
  if (name !== CONNECT_DECIMAL) return;
  if (first === QUOTE) return decimalText(cursor.string(), scale);
  if (startsNumber(first)) return cursor.numberText();
}

/** How the `string` mode spells PostgreSQL's special numerics. */
const SPECIAL_NUMBERS = /* @__PURE__ */ new Map([
  ["NAN", "NaN"],
  ["POSITIVE_INFINITY", "Infinity"],
  ["NEGATIVE_INFINITY", "-Infinity"],
]);

function numberReader(type: DataType): ReadColumn<ColumnHint> {
  const { shape } = type;
  const readJson = readerOf(type);
  const parse = textParser(type)!;
  const fromText = (text: string | Mismatch) => text instanceof Mismatch ? text : parse(text);
  return (cursor, { schema, decimals }) => {
    const first = cursor.bytes[cursor.at];
    if (first === OPEN_BRACE) return fromText(variableDecimalText(cursor));
    if (first !== QUOTE) return readJson(cursor);
    const text = cursor.string();
    if (schema?.name === CONNECT_DECIMAL) return fromText(decimalText(text, schema.scale));
    if (schema?.type === "bytes") return new Mismatch(String(type), "bytes");

    const mayBeBase64 = !schema && text.length % 4 === 0 && BASE64.test(text) && text !== "Infinity";
    if (!mayBeBase64 || decimals === "string") return parse(SPECIAL_NUMBERS.get(text) ?? text);
    if (/^\d+(E\+\d+)?$/.test(text) && !decimals) {
      const advice = 'this could be digits or base64: set the decimals option to "string" or "precise"';
      return new Unsettled(String(type), show(text), advice);
    }
    if (shape.kind === "DECIMAL") return fromText(decimalText(text, shape.scale));
    return new Mismatch(String(type), show(text), "base64 needs the column's scale: use Types.DECIMAL");
  };
}

/** A decimal whose column has no fixed scale comes as `{ scale, value }`. */
function variableDecimalText(cursor: Cursor): string | Mismatch {
  const { scale, value } = readGeneric(cursor) as { scale?: unknown; value?: unknown };
  return typeof value === "string" ? decimalText(value, scale) : new Mismatch("a number", "an object");
}

/** `base64` holds the digits as a big-endian integer in two's complement. */
export function decimalText(base64: string, givenScale: unknown): string | Mismatch {
  // A schema's parameters are strings.
  const scale =
    typeof givenScale === "number" || (typeof givenScale === "string" && /^-?\d+$/.test(givenScale))
      ? Number(givenScale)
      : NaN;
  if (!Number.isInteger(scale)) return new Mismatch("a decimal's scale", show(givenScale));
  if (base64.length > MAX_DIGITS || Math.abs(scale) > MAX_DIGITS) throw tooManyDigits();
  if (base64.length % 4 || !BASE64.test(base64)) return new Mismatch("a decimal in base64", show(base64));
  const bytes = fromBase64(base64);
  return formatDecimal(BigInt.asIntN(bytes.length * 8, BigInt(`0x0${toHex(bytes)}`)), scale);
}

/** Bytes come as base64 unless `binary.handling.mode` makes a string of them, which may be either that or hex. */
function bytesReader(type: DataType): ReadColumn<ColumnHint> {
  const readers = { base64: readerOf(Types.BYTES), hex: readerOf(Types.HEX) };
  return (cursor, { schema, binary }) => {
    if (schema?.type === "bytes") return readers.base64(cursor);
    if (type.shape.kind === "HEX") return readers.hex(cursor);
    const start = cursor.at;
    if (binary || cursor.bytes[start] !== QUOTE) return readers[binary ?? "base64"](cursor);
    const text = cursor.string();
    if (schema?.type === "string" || (text.length % 2 === 0 && /^[\da-f]+$/.test(text))) {
      return new Unsettled(
        String(type),
        show(text),
        "this could be base64 or hex: set the binary option to say which",
      );
    }
    cursor.at = start;
    return readers.base64(cursor);
  };
}
