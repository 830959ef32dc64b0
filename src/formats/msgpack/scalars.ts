// The readers of single values.
import { checkerOf } from "../../types/check.ts";
import { textParser } from "../../types/from_text.ts";
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { Literal, LiteralShape, ScalarShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOf, weightOfContent } from "../../types/weights.ts";
import { charge, TIME } from "../../weight.ts";
import { epochNanoseconds, EVENT_TIME, TIMESTAMP } from "./times.ts";
import type { Read, Unpacker } from "./unpacker.ts";

/**
 * For a value whose header has been read, and is of no family that `type` takes. That is a mismatch, unless it is an
 * extension that the options can read as a value of the type.
 */
export function otherwise(input: Unpacker, type: TypeInformation, advice?: string): unknown {
  if (isUsersExtension(input)) return checkerOf(type)(readUsersExtension(input), 0);
  return mismatch(input, type, advice);
}

/** Passes the rest of the value whose header has been read. */
export function mismatch(input: Unpacker, expected: TypeInformation | string, advice?: string): Mismatch {
  const got = describe(input);
  input.skip(input.children);
  return new Mismatch(String(expected), got, advice);
}

function describe(input: Unpacker): string {
  switch (input.family) {
    case "nil":
    case "unused":
      return "null";
    case "boolean":
      return String(input.boolean());
    case "number":
      return show(input.number());
    case "str":
      return show(input.text());
    case "bin":
      return "bytes";
    case "extension":
      return `extension ${input.extensionType()}`;
    case "array":
      return "an array";
    case "map":
      return "a map";
  }
}

export function isUsersExtension(input: Unpacker): boolean {
  return input.family === "extension" && input.extensions[input.extensionType()] !== undefined;
}

export function readUsersExtension(input: Unpacker): unknown {
  charge(TIME);
  return input.extensions[input.extensionType()](input.keptBytes(1));
}

/** The string, number or boolean whose header has been read, if it is one. */
export function literalAt(input: Unpacker): Literal | bigint | undefined {
  const { family } = input;
  if (family === "str" || family === "bin") return input.text();
  return family === "number" ? input.number() : family === "boolean" ? input.boolean() : undefined;
}

export function scalarReader(type: TypeInformation, shape: ScalarShape): Read {
  switch (shape.kind) {
    case "VOID":
      return (input) => input.next() === "nil" ? null : otherwise(input, type);
    case "BOOLEAN":
      return (input) => input.next() === "boolean" ? input.boolean() : otherwise(input, type);
    // Writers from before MessagePack had `bin` send bytes as `str`, and some send text as `bin`.
    case "STRING":
      return (input) =>
        input.next() === "str" || input.family === "bin" ? input.keptText() : otherwise(input, type);
    case "BYTES":
      return (input) =>
        input.next() === "bin" || input.family === "str" ? input.keptBytes() : otherwise(input, type);
    case "HEX": {
      const readDigits = parsingReader(type);
      return (input) => input.peek() === "bin" && input.next() ? input.keptBytes() : readDigits(input);
    }
    case "LITERAL":
      return literalReader(type, shape);
    case "CHAR":
    case "ENUM":
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG":
    case "LONG":
    case "BIG_INT":
    case "FLOAT":
    case "DOUBLE":
    case "BIG_DEC":
    case "DECIMAL":
    case "DATE":
    case "INSTANT":
    case "EPOCH":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return parsingReader(type);
  }
}

function literalReader(type: TypeInformation, { value, open }: LiteralShape): Read {
  return (input) => {
    input.next();
    const sent = literalAt(input);
    const fits = sent === value || (open && sent !== undefined) ||
      (input.start === input.keyStart && sent === String(value));
    return fits ? value : otherwise(input, type);
  };
}

/** Reads a scalar from a number, text or a timestamp, whichever its type may come as. */
function parsingReader(type: TypeInformation): Read {
  const { kind } = type.shape;
  const { number, min = 0, max = -1, time } = TRAITS[kind];
  const parse = textParser(type)!;
  const weight = weightOf(type);
  // As in JSON, only the numbers that a double cannot hold may come as text, unless they are keys.
  const takesText = number !== "float" && (max < 0 || kind === "SAFE_LONG");
  const isInstant = time === "instant";

  function fromText(text: string): unknown {
    const value = parse(text);
    if (weight) charge(weightOfContent(value));
    return value;
  }

  function fromNumber(value: number | bigint): unknown {
    if (typeof value === "bigint") return fromText(String(value));
    if (kind === "DOUBLE" || (kind === "FLOAT" && value === 0)) return value;
    if (!Number.isInteger(value) || (number !== "integer" && !isInstant)) return fromText(String(value));
    if (value >= min && value <= max) return value || 0; // An integer has no -0.
    // The shortest spelling of a large float is not the integer that it holds.
    return kind === "LONG" && Number.isSafeInteger(value) ? BigInt(value) : fromText(String(BigInt(value)));
  }

  return (input) => {
    const family = input.next();
    charge(weight);
    if (family === "number" && number) return fromNumber(input.number());
    const isText = family === "str" || family === "bin";
    if (isText && (takesText || input.start === input.keyStart)) return fromText(input.text());
    if (isInstant && isTimestamp(input)) return readInstant(input, type);
    const needsUnit = isInstant && family === "number";
    return otherwise(input, type, needsUnit ? "a number needs its unit: use Types.EPOCH" : undefined);
  };
}

function isTimestamp(input: Unpacker): boolean {
  if (input.family !== "extension" || isUsersExtension(input)) return false;
  return input.extensionType() === TIMESTAMP || input.extensionType() === EVENT_TIME;
}

/** The range of both `Date` and `Temporal.Instant`. */
const MAX_EPOCH_NANOSECONDS = 8_640_000_000_000_000_000_000n;

/** The time in the extension whose header has been read. */
export function readInstant(input: Unpacker, type: TypeInformation): unknown {
  const data = input.buffer.bytes.subarray(input.at - input.payload + 1, input.at);
  const nanos = epochNanoseconds(input.extensionType(), data);
  const refuse = (advice: string) => new Mismatch(String(type), `${nanos} nanoseconds since 1970`, advice);
  if (nanos > MAX_EPOCH_NANOSECONDS || nanos < -MAX_EPOCH_NANOSECONDS) return refuse("that is out of range");
  if (type.shape.kind !== "DATE") return new Temporal.Instant(nanos);
  if (nanos % 1_000_000n) return refuse("a Date holds only milliseconds; use Types.INSTANT");
  return new Date(Number(nanos / 1_000_000n));
}
