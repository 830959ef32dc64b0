// Untyped JSON for a program that passes values on and does not compute with them.
import { OPEN_BRACE, OPEN_BRACKET } from "../../bytes/ascii.ts";
import { narrowInteger, parseDecimal } from "../../text/numbers.ts";
import { rawJson } from "../../text/raw_json.ts";
import type { Shape } from "../../types/shape.ts";
import { TypeInformation } from "../../types/type_information.ts";
import { BIGINT, charge, FLOAT, OBJECT } from "../../weight.ts";
import type { Cursor } from "./cursor.ts";
import { readElements, readGeneric, readObject } from "./generic.ts";
import { takeNumber } from "./numbers.ts";
import { startsNumber, takeNonFinite } from "./scalars.ts";

/** `GENERIC`, but a JSON number that would be written back in other digits is a `JSON.rawJSON`. */
export const VERBATIM: TypeInformation = new TypeInformation({ kind: "GENERIC", readJson: read } as Shape);

function read(cursor: Cursor): unknown {
  const { bytes, at } = cursor;
  if (bytes[at] === OPEN_BRACE) return readObject(cursor, read);
  if (bytes[at] === OPEN_BRACKET) return readElements(cursor, read);
  if (!startsNumber(bytes[at])) return readGeneric(cursor);
  charge(FLOAT);
  const whole = takeNumber(cursor, false);
  // Zero may have had a sign.
  if (whole) return whole;
  cursor.at = at;
  return takeNonFinite(cursor) ?? numberOf(cursor.numberText());
}

function numberOf(text: string): unknown {
  const value = Number(text);
  if (String(value) === text && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  charge(OBJECT + BIGINT + text.length);
  // For its error, if the number is past the limits of every exact type.
  const { unscaled } = parseDecimal(text)!;
  return /^-?[1-9]\d*$/.test(text) ? narrowInteger(unscaled) : rawJson(text);
}
