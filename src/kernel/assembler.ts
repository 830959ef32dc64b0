// Hot code: makes values from the tape, for every format. Where the kernel left a value RAW, the format's plain
// reader reads it, and writes the mismatch if it does not fit. So all user code runs once, as its record is made.
import { absentValue } from "../types/check.ts";
import { collectionOf } from "../types/collections.ts";
import { assembler, plainObjectClass } from "../types/composite.ts";
import { OpenObject, putInMap } from "../types/keyed.ts";
import { TRAITS } from "../types/kinds.ts";
import { Mismatch } from "../types/mismatch.ts";
import { perType } from "../types/per_type.ts";
import type { CollectionShape, CompositeShape, DataType, Shape, UnionShape } from "../types/shape.ts";
import type { TypeInformation } from "../types/type_information.ts";
import { Types } from "../types/types.ts";
import { weightOf } from "../types/weights.ts";
import { findWrapper, unwrap } from "../types/wrappers.ts";
import { ARRAY, charge, TABLE } from "../weight.ts";
import { GeneratedCode, isPlainObject } from "./generated_code.ts";
import {
  ABSENT,
  CHOICE,
  FLAG,
  FLOAT,
  INTEGER,
  LIST,
  NULL,
  PAIRS,
  RAW,
  RECORD,
  TEXT,
  TUPLE,
  UNION,
  WHOLE,
} from "./layout.ts";
import * as memory from "./memory.ts";
import { textOf } from "./pools.ts";
import { choicesOf, slotOf } from "./slots.ts";

/** Gives the value of the slot at `words[at]`, or a {@link Mismatch}. */
export type Assemble = (at: number) => unknown;

/** V8 does not optimise a function much larger than this many fields make. */
const MAX_FIELDS = 200;

// V8 treats a module's own constants as known, which it does not do for imports.
const { words, doubles, longs } = memory;
const MARKER = RAW;

/** Returns what gives each type's assembler. `rawReader` gives what reads a type at a position in the input. */
export function assemblers(
  rawReader: (type: TypeInformation) => (position: number) => unknown,
): (type: TypeInformation) => Assemble {
  const assemblerOf = perType<number, void>(build);
  return assemblerOf;

  function build(type: DataType): Assemble {
    const { shape } = type;
    if (shape.kind === "NULLABLE") {
      const inner = assemblerOf(shape.inner);
      return (at) => words[at + 1] === NULL ? null : inner(at);
    }
    const read = rawReader(type);
    const raw: Assemble = (at) => read(words[at]);
    switch (slotOf(shape)[0]) {
      case UNION: {
        const variants = Array.from((shape as UnionShape).byTag.values(), (variant) => assemblerOf(variant));
        return (at) => words[at + 1] < MARKER ? variants[words[at + 1]](at) : raw(at);
      }
      case LIST: {
        const { element } = shape as CollectionShape;
        return listAssembler(shape as CollectionShape, assemblerOf(element), element.shape, raw);
      }
      case PAIRS:
        return pairs(shape.kind === "MAP", (shape as { value: TypeInformation }).value, raw);
      case RECORD:
      case TUPLE:
        return record(shape as CompositeShape, raw);
    }
    return scalarAssembler(shape, raw);
  }

  function pairs(asMap: boolean, valueType: TypeInformation, raw: Assemble): Assemble {
    const [keyAt, valueAt] = [assemblerOf(Types.STRING), assemblerOf(valueType)];
    return (at) => {
      if (words[at + 1] >= MARKER) return raw(at);
      charge(TABLE);
      const table = asMap ? new Map() : new OpenObject();
      let fits = true;
      for (let left = words[at + 1], next = words[at]; left > 0; left -= 2, next = words[next + 2]) {
        const key = keyAt(next) as string;
        const value = valueAt(next = words[next + 2]);
        if (isMismatch(value)) {
          value.under(key);
          fits = false;
        }
        if (table instanceof Map) putInMap(table, key, value);
        else table.put(key, value);
      }
      const made = table instanceof Map ? table : table.fields;
      // A mismatch waits until now, since the last of two equal keys wins.
      return !fits && (made instanceof Map ? [...made.values()] : Object.values(made)).find(isMismatch) ||
        made;
    };
  }

  function record(shape: CompositeShape, raw: Assemble): Assemble {
    const parts = shape.fields.map((field): Assemble => {
      const part = assemblerOf(field.type);
      // A LAZY may hide an OPTIONAL, but what it names need not exist yet.
      const wrapper = findWrapper(field.type, "OPTIONAL", "LAZY");
      if (!wrapper) return part;
      if (wrapper.kind === "OPTIONAL" && wrapper.fallback === undefined) {
        return (at) => words[at + 1] === ABSENT ? undefined : part(at);
      }
      return (at) => words[at + 1] === ABSENT ? absentValue(field) : part(at);
    });
    const usual = shape.fields.map(({ type }) =>
      findWrapper(type, "LAZY", "CHECKED", "VALIDATED") ? undefined : unwrap(type).shape
    );
    return recordAssembler(shape, parts, usual, raw);
  }
}

/** For a slot of the kind that `slotOf` gives. `raw` takes any with a marker. */
export function scalarAssembler(shape: Shape, raw: Assemble): Assemble {
  switch (slotOf(shape)[0]) {
    case TEXT:
      return (at) => words[at + 1] < MARKER ? textOf(words[at], words[at + 1]) : raw(at);
    case INTEGER:
      return TRAITS[shape.kind].max
        ? (at) => words[at + 1] < MARKER ? words[at] : raw(at)
        : (at) => words[at + 1] < MARKER ? longs[at >> 1] : raw(at);
    case WHOLE:
    case FLOAT:
      return (at) => words[at + 1] < MARKER ? doubles[at >> 1] : raw(at);
    case FLAG:
      return (at) => words[at + 1] < MARKER ? words[at] === 1 : raw(at);
    case CHOICE: {
      const choices = choicesOf(shape);
      return (at) => words[at + 1] < MARKER ? choices[words[at]] : raw(at);
    }
  }
  return raw;
}

/** `usual` is as for a record's field. */
export function listAssembler(
  shape: CollectionShape,
  element: Assemble,
  usual: Shape | undefined,
  raw: Assemble,
): Assemble {
  const ofFloats = usual !== undefined && slotOf(usual)[0] === FLOAT;
  const isArray = shape.kind !== "SET" && shape.kind !== "PRIMITIVE_ARRAY";
  // A set or a typed array weighs far more than its one slot on the tape.
  const weight = weightOf({ shape }) - ARRAY;
  return (at) => {
    const count = words[at + 1];
    if (count >= MARKER) return raw(at);
    if (weight > 0) charge(weight);
    let elements = ofFloats ? floatsFrom(words[at], count) : undefined;
    if (elements === undefined) {
      elements = new Array(count);
      for (let i = 0, next = words[at]; i < count; i++, next = words[next + 2]) {
        const value = element(next);
        if (isMismatch(value)) return value.under(i);
        elements[i] = value;
      }
    }
    return isArray ? elements : collectionOf(shape, elements);
  };
}

/** The elements, unless one has a marker. V8 keeps numbers unboxed in the arrays of a place that stores nothing else. */
function floatsFrom(next: number, count: number): unknown[] | undefined {
  const floats = new Array(count);
  for (let i = 0; i < count; i++, next = words[next + 2]) {
    const float = doubles[next >> 1];
    // A marker reads as NaN.
    if (Number.isNaN(float)) return;
    floats[i] = float;
  }
  return floats;
}

/** `usual` has the shape of each field whose part is that of `scalarAssembler` for a slot with no marker. */
export function recordAssembler(
  shape: CompositeShape,
  parts: Assemble[],
  usual: (Shape | undefined)[],
  raw: Assemble,
): Assemble {
  const { fields, positional } = shape;
  let assemble: (values: unknown[]) => unknown;
  const finish = (values: unknown[]) => {
    const bad = values.findIndex(isMismatch);
    return bad < 0
      ? (assemble ??= assembler(shape))(values)
      : (values[bad] as Mismatch).under(positional ? bad : fields[bad].wireName);
  };
  if (isPlainObject(shape)) {
    return fields.length <= MAX_FIELDS && generate(shape, parts, usual, raw, finish) ||
      plainObjects(shape, parts, usual, raw, finish);
  }
  return (at) => {
    if (words[at + 1] >= MARKER) return raw(at);
    const values = new Array(parts.length);
    for (let i = 0; i < parts.length; i++) {
      values[i] = parts[i](words[at] + 2 * i);
      // As in the plain decoders, a tuple's first mismatch is the last thing that is read of it.
      if (positional && isMismatch(values[i])) break;
    }
    return finish(values);
  };
}

/** For where no code can be generated. It stores each field as it comes, with no array between. */
function plainObjects(
  { fields }: CompositeShape,
  parts: Assemble[],
  usual: (Shape | undefined)[],
  raw: Assemble,
  finish: (values: unknown[]) => unknown,
): Assemble {
  // A long shares its kind with the integers that are numbers, and is left to its part.
  const kinds = usual.map((shape) =>
    shape && shape.kind !== "LONG" && shape.kind !== "BIG_INT" ? slotOf(shape)[0] : 0
  );
  const names = fields.map(({ name }) => name);
  const Plain = plainObjectClass(names);
  return (at) => {
    if (words[at + 1] >= MARKER) return raw(at);
    const record = new Plain();
    let fits = true;
    for (let i = 0, slot = words[at]; i < parts.length; i++, slot += 2) {
      const kind = words[slot + 1] < MARKER ? kinds[i] : 0;
      let value;
      if (kind === TEXT) value = textOf(words[slot], words[slot + 1]);
      else if (kind === INTEGER) value = words[slot];
      else if (kind === FLOAT || kind === WHOLE) value = doubles[slot >> 1];
      else if ((value = parts[i](slot)) === undefined) continue;
      else if (isMismatch(value)) fits = false;
      record[names[i]] = value;
    }
    return fits ? record : finish(names.map((name) => record[name]));
  };
}

/** The same as `plainObjects`, but V8 then sees one function at each call, and one name at each store. */
function generate(
  shape: CompositeShape,
  parts: Assemble[],
  usual: (Shape | undefined)[],
  raw: Assemble,
  finish: unknown,
): Assemble | undefined {
  const code = new GeneratedCode();
  const tape = code.constant(words);
  const reads = usual.map((scalar, n) => {
    const [first, second] = [0, 1].map((word) => `${tape}[at + ${2 * n + word}]`);
    const value = scalar && usualSource(code, scalar, first, second, `(at >> 1) + ${n}`);
    const any = `if (${code.constant(isMismatch)}(f${n} = ${code.constant(parts[n])}(at + ${
      2 * n
    }))) fits = false;`;
    return value ? `if (${second} < ${MARKER}) f${n} = ${value}; else ${any}` : any;
  });
  const values = parts.map((_, n) => `f${n}`);
  return code.compile(
    code.define(shape, "at", () =>
      `if (${tape}[at + 1] >= ${MARKER}) return ${code.constant(raw)}(at);
      let fits = true, ${values}; at = ${tape}[at]; ${reads.join("")}
      if (!fits) return ${code.constant(finish)}([${values}]);
      ${code.record(shape.fields.map(({ name }) => name))} return record;`),
  );
}

/** Source for the value of a scalar's slot that holds no marker, given its words and its index in eights. */
function usualSource(
  code: GeneratedCode,
  shape: Shape,
  first: string,
  second: string,
  eighth: string,
): string | undefined {
  switch (slotOf(shape)[0]) {
    case TEXT:
      return `${code.constant(textOf)}(${first}, ${second})`;
    case INTEGER:
      return TRAITS[shape.kind].max ? first : undefined;
    case WHOLE:
    case FLOAT:
      return `${code.constant(doubles)}[${eighth}]`;
    case FLAG:
      return `${first} === 1`;
    case CHOICE:
      return `${code.constant(choicesOf(shape))}[${first}]`;
  }
}

function isMismatch(value: unknown): value is Mismatch {
  return typeof value === "object" && value instanceof Mismatch;
}
