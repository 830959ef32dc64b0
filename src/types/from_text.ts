import { fromBase64 } from "../text/base64.ts";
import { fromHex } from "../text/hex.ts";
import { isScalar, TRAITS } from "./kinds.ts";
import type { ScalarShape } from "./shape.ts";
import { Mismatch, show } from "./mismatch.ts";
import { formatDecimal, parseDecimal, parseFloating, parseScaled } from "../text/numbers.ts";
import { Advice, type DateOrder, parseTime } from "../text/spelled_times.ts";
import { EPOCH_DIGITS } from "./times.ts";
import type { TypeInformation } from "./type_information.ts";
import { refinerOf, unwrap } from "./wrappers.ts";

type Parse = (text: string) => unknown;

/**
 * Returns what turns text into a value of a scalar type, or into a {@link Mismatch}. Every text format reads
 * its numbers, times and map keys through it. A type that holds other values has no text form.
 */
export function textParser(type: TypeInformation, dateOrder?: DateOrder): Parse | undefined {
  const { shape } = type;
  const parse = isScalar(shape) && parserOf(shape, dateOrder);
  if (!parse) return;
  return (text) => {
    let value;
    try {
      value = parse(text);
    } catch (error) {
      // Temporal refuses what is out of its range, and base64 what is not base64.
      if (!(error instanceof RangeError || error instanceof DOMException)) throw error;
    }
    if (value !== undefined && !(value instanceof Advice)) return value;
    return new Mismatch(String(type), show(text), value?.text);
  };
}

const when = (fits: boolean, value: unknown): unknown => fits ? value : undefined;

function parserOf(shape: ScalarShape, dateOrder?: DateOrder): Parse | null {
  const { kind } = shape;
  switch (kind) {
    case "VOID":
      return null;
    case "STRING":
      return (text) => text;
    case "CHAR":
      return (text) => when(text.length === 1, text);
    case "BOOLEAN":
      return (text) => when(text === "true" || text === "false", text === "true");
    case "ENUM": {
      const names = new Map(shape.names.map((name) => [name, name]));
      return (text) => names.get(text) ?? shape.other;
    }
    case "LITERAL": {
      const { value, open } = shape;
      const read = (text: string) => typeof value === "number" ? String(parseFloating(text, false)) : text;
      return (text) => when(open || read(text) === String(value), value);
    }
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG": {
      const { min, max } = TRAITS[kind];
      return (text) => {
        const value = Number(parseScaled(text));
        return when(value >= min! && value <= max!, value);
      };
    }
    case "LONG":
      return (text) => {
        const value = parseScaled(text);
        return when(value === BigInt.asIntN(64, value ?? 0n), value);
      };
    case "BIG_INT":
      return parseScaled;
    case "FLOAT":
    case "DOUBLE":
      return (text) => parseFloating(text, kind === "FLOAT");
    case "BIG_DEC":
      return (text) => {
        const decimal = parseDecimal(text);
        return decimal && formatDecimal(decimal.unscaled, decimal.scale);
      };
    case "DECIMAL": {
      const limit = 10n ** BigInt(shape.precision);
      return (text) => {
        const digits = parseScaled(text, shape.scale);
        if (digits !== undefined && digits < limit && digits > -limit) {
          return formatDecimal(digits, shape.scale);
        }
      };
    }
    case "EPOCH":
      return (text) => {
        const nanoseconds = parseScaled(text, EPOCH_DIGITS[shape.unit]);
        if (nanoseconds !== undefined) return new Temporal.Instant(nanoseconds);
      };
    case "BYTES":
      return fromBase64;
    case "HEX":
      return fromHex;
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return (text) => parseTime(kind, text, dateOrder);
  }
}

/** What reads a map's keys from an object's. A map whose keys have no text form is an array of pairs. */
export function keyParser(key: TypeInformation): Parse | undefined {
  if (key.shape.kind === "LAZY") return;
  const bare = unwrap(key);
  const parse = bare.shape.kind === "GENERIC" ? String : textParser(bare);
  const refine = refinerOf(key);
  if (!parse || !refine) return parse;
  return (text) => {
    const value = parse(text);
    return value instanceof Mismatch ? value : refine(value);
  };
}
