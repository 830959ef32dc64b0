// Hot code: writes code for each record and array of a plain decoder, so that V8 sees one shape at every
// site. The usual spelling of a common value is read in place, and every other one by its plain reader. A
// generated reader returns a value or throws, and the plain decoder then reruns to write the error.
//
// It may read past the end of its datum, which its caller finds out from where the input stops. Every loop and
// length is checked against that end first.
import { textIn } from "../../bytes/quick_text.ts";
import { GeneratedCode } from "../../kernel/generated_code.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { charge, ELEMENT, FIRST_PUSH, SLOT } from "../../weight.ts";
import type { Read } from "./datum_input.ts";
import {
  readBoolean,
  readDouble,
  readFloat,
  readInt,
  readLong,
  readNull,
  readSafeLong,
  readString,
} from "./scalars.ts";
import { type ArrayParts, type RecordParts, recordWeight, type Step } from "./steps.ts";

/** V8 does not optimise a function much larger than this many values make, so each is then a call. */
const MAX_INLINE_VALUES = 150;
/** A record or array of so few values, in so few levels, is read within its parent's function. */
const MAX_NESTED_VALUES = 24;
const MAX_NESTED_LEVELS = 4;
const MAX_FIELDS = 1000;
const MAX_BRANCHES = 8;
/** A claimed count allocates no more than this ahead of its items. */
const MAX_PRESIZED = 64;
const MAX_UNCHARGED = 4096;
/** Up to this length, a string is fastest made by a call that has an argument for each byte. */
const MAX_SPELLED_OUT = 32;

/** `weight` gathers what is read in place, so that a function charges once. */
const PROLOGUE = "const { bytes, view } = input; let i = input.at, weight = 0, a, b, c;";
/** Whether the byte at `i`, which goes in `a`, is a whole number from 0 to 63, doubled as Avro writes it. */
const ONE_BYTE_COUNT = "((a = bytes[i]) & 0x81) === 0";
const GIVE_UP = "throw null;";

/** Returns `undefined` where code cannot be generated, as on Workers after startup, or would gain nothing. */
export function generateReader(step: Step): Read | undefined {
  if (!step.parts) return;
  const writer = new ReaderWriter();
  return writer.compile(writer.reader(step));
}

/** The body of a function of `(bytes, start, length)`, which gives `undefined` for a string that is longer or not ASCII. */
function asciiFunction(): string {
  const codes = Array.from({ length: MAX_SPELLED_OUT }, (_, n) => `c${n}`);
  const rungs = codes.map((code, n) =>
    `const ${code} = bytes[start + ${n}];
    if (${code} > 127) return;
    if (length === ${n + 1}) return String.fromCharCode(${codes.slice(0, n + 1)});`
  );
  return `if (length === 0) return "";
    if (length > ${MAX_SPELLED_OUT}) return;
    ${rungs.join("\n")}`;
}

/** Reads a long of five to seven bytes, as any time in seconds or milliseconds is. It ends in `else`. */
function middlingLong(target: string): string {
  const groupsOf = (word: string) =>
    `(${word} & 0x7f | ${word} >> 1 & 0x3f80 | ${word} >> 2 & 0x1fc000 | ${word} >> 3 & 0xfe00000)`;
  // `c` flags the bytes that would end the number, and then masks those up to the first of them.
  return `if ((~(a = view.getInt32(i, true)) & 0x80808080) === 0 && (c = ~(b = view.getInt32(i + 4, true)) & 0x808080) !== 0) {
      b &= c ^= c - 1;
      ${target} = ${groupsOf("b")} * ${2 ** 27} + (${groupsOf("a")} >> 1);
      if (a & 1) ${target} = -1 - ${target};
      i += 8 - (Math.clz32(c) >> 3);
    } else`;
}

const IN_PLACE = [readNull, readBoolean, readFloat, readDouble, readInt, readLong, readSafeLong, readString];

/** How many values it has, or `Infinity` if it is too large to nest, or may call what counts the depth. */
function nestedSize({ read, parts }: Step, levels = MAX_NESTED_LEVELS): number {
  if (!parts || parts.form === "enum") return parts || IN_PLACE.includes(read) ? 1 : Infinity;
  if (levels === 0 || parts.form === "refined") return Infinity;
  if (parts.form === "record" && parts.fields.length > MAX_NESTED_VALUES) return Infinity;
  const inner = parts.form === "record"
    ? parts.fields.map((field) => field.step)
    : parts.form === "array"
    ? [parts.item]
    : parts.branches;
  let size = 1;
  for (const step of inner) if ((size += nestedSize(step, levels - 1)) > MAX_NESTED_VALUES) return Infinity;
  return size;
}

/** About how many values its source in a parent's function reads. */
function sourceSize(step: Step): number {
  const { parts } = step;
  if (parts?.form === "refined") return sourceSize(parts.inner);
  if (parts?.form === "union") return parts.branches.reduce((sum, branch) => sum + sourceSize(branch), 0);
  const size = nestedSize(step);
  return size < Infinity ? size : 1;
}

class ReaderWriter extends GeneratedCode {
  /** Keeps the variables of nested records and arrays apart. */
  #scopes = 0;

  /** The name of a function that does what `step.read` does. */
  reader(step: Step): string {
    const { parts } = step;
    if (!parts || (parts.form === "record" && parts.fields.length > MAX_FIELDS)) {
      return this.constant(step.read);
    }
    return this.define(step, "input", () => {
      const read = parts.form === "record" || parts.form === "array"
        ? `input.enter(); ${this.#container(parts, "value")} input.depth--;`
        : this.#value(step, "value");
      // What is nested in it does not count its depth, so near the limit the plain decoder must.
      return `${PROLOGUE} let value;
        if (input.depth >= ${MAX_DEPTH - MAX_NESTED_LEVELS}) ${GIVE_UP}
        ${read} ${this.#charge("weight")} input.at = i; return value;`;
    });
  }

  #charge(weight: string): string {
    return `${this.constant(charge)}(${weight});`;
  }

  #call(reader: string, target: string): string {
    return `input.at = i; ${target} = ${reader}(input); i = input.at;`;
  }

  /** Reads the value at `i` into `target`. */
  #value(step: Step, target: string): string {
    const { read, parts } = step;
    if (parts?.form === "record" || parts?.form === "array") {
      return nestedSize(step) < Infinity
        ? this.#container(parts, target)
        : this.#call(this.reader(step), target);
    }
    const plain = this.#call(this.constant(read), target);
    if (parts?.form === "refined") {
      return `${this.#value(parts.inner, target)} ${target} = ${this.constant(parts.refine)}(${target});`;
    }
    if (parts?.form === "enum") {
      const symbols = this.constant(parts.symbols);
      return `if (${ONE_BYTE_COUNT} && (${target} = ${symbols}[a >> 1]) !== undefined) i++; else { ${plain} }`;
    }
    if (parts && parts.branches.length <= MAX_BRANCHES) {
      const cases = parts.branches.map((branch, n) =>
        `case ${n * 2}: i++; weight += ${branch.weight ?? 0}; ${this.#value(branch, target)} break;`
      );
      return `switch (bytes[i]) { ${cases.join("\n")} default: ${plain} }`;
    }
    switch (read) {
      case readNull:
        return `${target} = null;`;
      case readBoolean:
        return `if ((a = bytes[i++]) > 1) ${GIVE_UP} ${target} = a === 1;`;
      case readFloat:
        return `${target} = view.getFloat32(i, true); i += 4;`;
      case readDouble:
        return `${target} = view.getFloat64(i, true); i += 8;`;
      case readInt:
      case readLong:
      case readSafeLong:
        return `if ((a = bytes[i]) < 128) { ${target} = (a >> 1) ^ -(a & 1); i++; }
          else if ((b = bytes[i + 1]) < 128) { ${target} = ((a & 127) >> 1 | b << 6) ^ -(a & 1); i += 2; }
          else if ((c = bytes[i + 2]) < 128) { ${target} = ((a & 127) >> 1 | (b & 127) << 6 | c << 13) ^ -(a & 1); i += 3; }
          else ${read === readInt ? "" : middlingLong(target)} { ${plain} }`;
      case readString: {
        const ascii = this.define(asciiFunction, "bytes, start, length", asciiFunction);
        return `if (${ONE_BYTE_COUNT} && (b = i + 1 + (a >> 1)) <= input.end) {
            ${target} = ${ascii}(bytes, i + 1, a >> 1) ?? ${this.constant(textIn)}(input.buffer, i + 1, b);
            weight += a >> 1;
            i = b;
          } else { ${plain} }`;
      }
      default:
        return plain;
    }
  }

  #container(parts: RecordParts | ArrayParts, target: string): string {
    const scope = this.#scopes++;
    return `{ ${
      parts.form === "record" ? this.#record(parts, target, scope) : this.#array(parts, target, scope)
    } }`;
  }

  #record(record: RecordParts, target: string, scope: number): string {
    const { fields, plainObject, slots, assemble } = record;
    const variableOf = (slot: number) => slot < 0 ? "skipped" : `f${scope}_${slot}`;
    const size = fields.reduce((sum, { step }) => sum + sourceSize(step), 0);
    const reads = fields.map(({ step, slot }) =>
      size > MAX_INLINE_VALUES
        ? this.#call(this.reader(step), variableOf(slot))
        : this.#value(step, variableOf(slot))
    );
    const values = Array.from({ length: slots }, (_, slot) => variableOf(slot));
    const kept = fields.filter(({ slot }) => slot >= 0).sort((a, b) => a.slot - b.slot);
    const finish = plainObject
      ? this.record(kept.map(({ key }) => key as string), (n) => variableOf(kept[n].slot))
      : `const record = ${this.constant(assemble)}([${values}]);`;
    return `let ${["skipped", ...values]};
      ${reads.join("\n")}
      weight += ${recordWeight(record)};
      ${finish} ${target} = record;`;
  }

  /** The loop ends with `i` on the last byte of the count of zero, however that is spelled. */
  #array({ item, weight, itemBytes, finish }: ArrayParts, target: string, scope: number): string {
    const itemWeight = item.weight ?? 0;
    const value = `item${scope}`;
    return `weight += ${weight};
      let items;
      for (let length = 0; bytes[i] !== 0; ) {
        let count;
        if (${ONE_BYTE_COUNT} && (count = a >> 1) * ${itemBytes} < input.end - i) i++;
        else { input.at = i; count = input.count(${itemBytes}); i = input.at; }
        if (count === 0) { i--; break; }
        if (!items && count <= ${MAX_PRESIZED}) weight += count * ${SLOT + itemWeight};
        else ${this.#charge(`count * ${ELEMENT + itemWeight} + (length < 16 ? ${FIRST_PUSH} : 0)`)}
        items ??= new Array(Math.min(count, ${MAX_PRESIZED}));
        for (const end = length + count; length < end; length++) {
          let ${value};
          ${this.#value(item, value)}
          items[length] = ${value};
          if (weight > ${MAX_UNCHARGED}) { ${this.#charge("weight")} weight = 0; }
        }
      }
      items ??= ${this.emptyArray()};
      i++;
      ${target} = ${finish ? `${this.constant(finish)}(items)` : "items"};`;
  }
}
