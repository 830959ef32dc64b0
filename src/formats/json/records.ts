// The plain readers of values that have fields.
import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET } from "../../bytes/ascii.ts";
import { absentValue, NOT_SENT } from "../../types/check.ts";
import { assembler, missingField } from "../../types/composite.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { CompositeShape, Field } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { charge, STRING } from "../../weight.ts";
import { weightOf } from "../../types/weights.ts";
import { restTaker } from "../../types/fields.ts";
import { OpenObject, putInMap } from "../../types/keyed.ts";
import type { Cursor, Read } from "./cursor.ts";
import { passRest, readGeneric } from "./generic.ts";
import { Keys } from "./keys.ts";

/** Reads an object by its keys. A tuple, or a row without names, may also be an array. */
export function recordReader(type: TypeInformation, readerOf: (type: TypeInformation) => Read): Read {
  const shape = type.shape as CompositeShape;
  const { fields, positional, rest } = shape;
  const readers = fields.map((field) => readerOf(field.type));
  // These are slow to make, and a type whose messages all suit the kernel never needs them.
  let keys: Keys;
  let assemble: (values: unknown[]) => unknown;
  const takeRest = restTaker(shape);
  const weight = weightOf(type);
  const noValues: unknown[] = fields.map(() => NOT_SENT);

  function read(cursor: Cursor): unknown {
    const start = cursor.at;
    keys ??= new Keys(fields.map((field) => field.wireName));
    assemble ??= assembler(shape);
    charge(weight);
    if (cursor.bytes[start] === OPEN_BRACKET && positional) return readArray(cursor);
    if (cursor.bytes[start] !== OPEN_BRACE) return cursor.mismatch(type);
    const values = noValues.slice();
    let likely = 0;
    let others: Map<string, unknown> | undefined;
    for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
      const keyAt = cursor.at;
      const position = keys.read(cursor, likely);
      if (position >= 0) {
        values[position] = readers[position](cursor);
        likely = position + 1;
      } else if (!rest || (others && rest === "refuse")) cursor.skipValue();
      else {
        cursor.at = keyAt;
        const key = cursor.key();
        charge(STRING + key.length);
        putInMap(others ??= new Map(), key, rest === "keep" ? readGeneric(cursor) : cursor.skipValue());
      }
    }
    // Mismatches wait until now, since the last of two equal keys wins.
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value instanceof Mismatch) return value.under(fields[i].wireName);
      if (value !== NOT_SENT) continue;
      if ((values[i] = absentValue(fields[i])) instanceof Mismatch) {
        return explainMissing(cursor, start, fields[i]);
      }
    }
    return others ? withOthers(assemble(values), others) : assemble(values);
  }

  function withOthers(named: unknown, others: Map<string, unknown>): unknown {
    const record = new OpenObject();
    for (const [name, value] of Object.entries(named as object)) record.put(name, value);
    for (const [key, value] of others) {
      record.put(key, null);
      const refused = takeRest(record.fields, key, value);
      if (refused) return refused;
    }
    return record.fields;
  }

  function readArray(cursor: Cursor): unknown {
    const values = noValues.slice();
    let i = 0;
    for (let more = cursor.enter(CLOSE_BRACKET); more; more = cursor.next(CLOSE_BRACKET), i++) {
      const value = values[i] = i < fields.length ? readers[i](cursor) : cursor.mismatch("no more fields");
      if (value instanceof Mismatch) return passRest(cursor, value.under(i));
    }
    for (; i < fields.length; i++) {
      values[i] = absentValue(fields[i]);
      if (values[i] instanceof Mismatch) return new Mismatch(String(fields[i].type), "nothing").under(i);
    }
    return assemble(values);
  }

  return read;
}

/** How much of an object is searched for a key that was meant to be the missing one. */
const SEARCHED_BYTES = 4096;

function explainMissing(cursor: Cursor, start: number, field: Field): Mismatch {
  const simplify = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");
  const end = cursor.at;
  let similar;
  if (end - start <= SEARCHED_BYTES) {
    cursor.at = start;
    for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
      const key = cursor.key();
      if (simplify(key) === simplify(field.wireName)) similar = key;
      cursor.skipValue();
    }
  }
  return missingField(
    field,
    similar && `keys must match exactly, and this one is ${JSON.stringify(similar)}: see Types.NAMED`,
  );
}
