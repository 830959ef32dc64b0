// Hot code: writes code for each record and array of a plain decoder, so that V8 sees one shape at every
// site. The usual spelling of a common value is read in place, and every other one by its plain reader. A
// generated reader returns a value or throws, and the plain decoder then reruns to write the error.
//
// It may read past the end of its datum, which its caller finds out from where the input stops. Every loop, length
// and call to itself is checked against that end first.
import { GeneratedCode } from "../../kernel/generated_code.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { charge, ELEMENT, trimmed } from "../../weight.ts";
import type { Read } from "./datum_input.ts";
import {
  callSource,
  CHECK_END,
  GIVE_UP,
  IN_PLACE,
  ONE_BYTE_COUNT,
  PROLOGUE,
  scalarSource,
} from "./in_place.ts";
import { keptFields, recordClass } from "./record_class.ts";
import { type ArrayParts, type RecordParts, recordWeight, type Step } from "./steps.ts";

/** V8 does not optimise a function much larger than this many values make, so each is then a call. */
const MAX_INLINE_VALUES = 150;
/** A record or array of so few values, in so few levels, is read within its parent's function. */
const MAX_NESTED_VALUES = 24;
const MAX_NESTED_LEVELS = 4;
const MAX_FIELDS = 1000;
const MAX_BRANCHES = 8;
/** A list allocates room for no more items than this ahead of reading them, and is weighed after as many. */
const STRIDE = 64;
const MAX_UNCHARGED = 4096;

/** Returns `undefined` where code cannot be generated, as on Workers after startup, or would gain nothing. */
export function generateReader(step: Step): Read | undefined {
  if (!step.parts) return;
  const writer = new ReaderWriter();
  return writer.compile(writer.reader(step));
}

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
      const read = (parts.form === "record" || parts.form === "array") && nestedSize(step) === Infinity
        ? `${CHECK_END} input.enter(); ${this.#container(parts, "value")} input.depth--;`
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

  /** Reads the value at `i` into `target`. */
  #value(step: Step, target: string): string {
    const { read, parts } = step;
    if (parts?.form === "record" || parts?.form === "array") {
      return nestedSize(step) < Infinity
        ? this.#container(parts, target)
        : callSource(this.reader(step), target);
    }
    const plain = callSource(this.constant(read), target);
    if (parts?.form === "refined") {
      const refine = this.constant(parts.refine);
      return `${this.#value(parts.inner, target)} ${CHECK_END} ${target} = ${refine}(${target});`;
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
    return scalarSource(this, read, target);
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
        ? callSource(this.reader(step), variableOf(slot))
        : this.#value(step, variableOf(slot))
    );
    const values = Array.from({ length: slots }, (_, slot) => variableOf(slot));
    const kept = keptFields(record);
    const finish = plainObject
      ? this.record(
        kept.map(({ key }) => key as string),
        (n) => variableOf(kept[n].slot),
        recordClass(record),
      )
      : `${CHECK_END} const record = ${this.constant(assemble)}([${values}]);`;
    return `let ${["skipped", ...values]};
      ${reads.join("\n")}
      weight += ${recordWeight(record)};
      ${finish} ${target} = record;`;
  }

  /** `count` is how many items the blocks so far have claimed. */
  #array({ item, weight, itemBytes, finish }: ArrayParts, target: string, scope: number): string {
    const itemWeight = ELEMENT + (item.weight ?? 0);
    const value = `item${scope}`;
    const addBlock = `input.at = i; a = input.count(${itemBytes}); i = input.at;
      ${this.#charge(`a * ${itemWeight}`)}
      count += a;`;
    return `let count = 0;
      weight += ${weight};
      if (${ONE_BYTE_COUNT} && (a >>= 1) * ${itemBytes} < input.end - i) {
        i++;
        count = a;
        weight += a * ${itemWeight};
      } else { ${addBlock} }
      let items = new Array(Math.min(count, ${STRIDE})), hasGrown = false;
      for (let length = 0; length < count;) {
        const stop = Math.min(count, length + ${STRIDE});
        do {
          let ${value};
          ${this.#value(item, value)}
          items[length++] = ${value};
        } while (length < stop);
        if (weight > ${MAX_UNCHARGED}) { ${this.#charge("weight")} weight = 0; }
        if (length < count) continue;
        if (bytes[i] === 0) { i++; break; }
        ${addBlock}
        hasGrown = true;
      }
      if (hasGrown) items = ${this.constant(trimmed)}(items);
      ${target} = ${finish ? `${this.constant(finish)}(items)` : "items"};`;
  }
}
