// A POJO opens with a flag: null, the declared class, or a subclass by its name or its registration index.
import { textIn } from "../../bytes/quick_text.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { GeneratedCode, isPlainObject } from "../../kernel/generated_code.ts";
import { isObject } from "../../types/check.ts";
import { tagOf } from "../../types/choices.ts";
import { assembler, fieldGetters } from "../../types/composite.ts";
import { Mismatch, show, under } from "../../types/mismatch.ts";
import type { CompositeShape, Literal, UnionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { charge } from "../../weight.ts";
import { choiceCharger } from "../../types/hidden_classes.ts";
import { weightOf } from "../../types/weights.ts";
import { damaged, misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import { NULL_IF_SET, type Serializer, type Slot } from "./slot.ts";

const NULL = [1];
const OWN_CLASS = 2;
const NAMED_SUBCLASS = 4;
const INDEXED_SUBCLASS = 8;

/** The subclasses that may stand in one place. */
export class Subclasses {
  /** The registered ones, each at its index. Flink counts only those that extend the class in this place. */
  registered: readonly string[] = [];
  readonly #serializers: ReadonlyMap<string, Serializer>;

  constructor(serializers: ReadonlyMap<string, Serializer>) {
    this.#serializers = serializers;
  }

  /** Reads which subclass follows, and returns its serializer. */
  readClass(input: Input, flag: number): Serializer {
    const name = this.#readName(input, flag);
    const serializer = this.#serializers.get(name);
    if (!serializer) throw new Mismatch("a declared class", `the subclass ${name}`, "add it to the type");
    return serializer;
  }

  /** Writes which subclass follows, and returns its serializer. */
  writeClass(output: Output, name: string): Serializer {
    const index = this.registered.indexOf(name);
    if (index >= 0) {
      output.raw([INDEXED_SUBCLASS, index]);
    } else {
      const bytes = encodeUtf8(name);
      output.byte(NAMED_SUBCLASS);
      output.short(bytes.length);
      output.raw(bytes);
    }
    return this.#serializers.get(name)!;
  }

  #readName(input: Input, flag: number): string {
    if (flag === NAMED_SUBCLASS) {
      const start = input.take(input.view.getUint16(input.take(2)));
      return textIn(input.buffer, start, input.at);
    }
    if (flag !== INDEXED_SUBCLASS) throw damaged("a POJO's flag of 1, 2, 4 or 8", flag);
    const index = input.byte();
    if (index < this.registered.length) return this.registered[index];
    const advice = 'list the job\'s registrations in the option "registeredSubclasses"';
    throw new Mismatch("a declared class", `the registered subclass number ${index}`, advice);
  }
}

/**
 * An instance of exactly one class: its flag, and then each field behind a null flag, sorted by its name in Java. As a
 * union's variant, its first field is the tag, which the class name stands for.
 */
export function exactSerializer(shape: CompositeShape, slots: Slot[], tag?: Literal): Serializer {
  const weight = weightOf({ shape });
  const getters = fieldGetters(shape);
  const fields = shape.fields
    .map(({ name, wireName }, position) => ({
      name,
      wireName,
      position,
      slot: slots[position],
      get: getters[position],
    }))
    .slice(tag === undefined ? 0 : 1)
    .sort((a, b) => a.wireName < b.wireName ? -1 : 1);
  const readFields = generatedReader(shape, fields, tag) ?? plainReader(shape, fields, tag);
  return {
    read(input) {
      const flag = input.byte();
      if (flag !== OWN_CLASS) throw damaged(`the flag ${OWN_CLASS} after a subclass`, flag);
      charge(weight);
      input.enter();
      const record = readFields(input);
      input.leave();
      return record;
    },
    write(output, value) {
      let i = 0;
      output.byte(OWN_CLASS);
      output.enter();
      try {
        for (; i < fields.length; i++) fields[i].slot.write(output, fields[i].get(value), NULL_IF_SET);
      } catch (thrown) {
        throw under(thrown, fields[i].name);
      }
      output.leave();
    },
  };
}

interface Field {
  readonly wireName: string;
  readonly position: number;
  readonly slot: Slot;
}

/** Reads the fields, which are in the order of the bytes, and makes the record. */
type ReadFields = (input: Input) => unknown;

function plainReader(shape: CompositeShape, fields: Field[], tag?: Literal): ReadFields {
  const assemble = assembler(shape);
  return (input) => {
    const values = new Array(shape.fields.length);
    if (tag !== undefined) values[0] = tag;
    let i = 0;
    try {
      for (; i < fields.length; i++) values[fields[i].position] = fields[i].slot.read(input, NULL_IF_SET);
    } catch (thrown) {
      throw under(thrown, fields[i].wireName);
    }
    return assemble(values);
  };
}

/** The same, where code can be generated. Each field has a call and a store of its own, which V8 can inline. */
function generatedReader(shape: CompositeShape, fields: Field[], tag?: Literal): ReadFields | undefined {
  if (!isPlainObject(shape)) return;
  const program = new GeneratedCode();
  const reads = fields.map(({ position, slot }, i) => {
    const k = program.constant(slot);
    const value = slot.isRefined
      ? `${k}.read(input, ${NULL_IF_SET})`
      : `${k}.opens(input, ${NULL_IF_SET}) ? ${k}.serializer.read(input) : ${k}.forNull()`;
    return `i = ${i}; values[${position}] = ${value};`;
  });
  const chargeChoice = choiceCharger(shape);
  // The values are in an array, since a variable each would fill the stack where a wide type holds itself.
  const body = () => `
    const values = new Array(${shape.fields.length});
    ${tag === undefined ? "" : `values[0] = ${program.constant(tag)};`}
    let i;
    try { ${reads.join("")} } catch (thrown) {
      throw ${program.constant(under)}(thrown, ${program.constant(fields)}[i].wireName);
    }
    ${program.record(shape.fields.map((field) => field.name), (n) => `values[${n}]`)}
    ${chargeChoice ? `${program.constant(chargeChoice)}(record);` : ""}
    return record;`;
  return program.compile(program.define(shape, "input", body));
}

export function pojoSerializer(type: TypeInformation, own: Serializer, subclasses: Subclasses): Serializer {
  const { class: Class, subclasses: declared = {} } = type.shape as CompositeShape;
  const names = new Map<unknown, string>();
  for (const [name, { shape }] of Object.entries(declared)) names.set((shape as CompositeShape).class, name);
  return {
    nullBytes: NULL,
    read(input) {
      const serializer = input.bytes[input.at] === OWN_CLASS
        ? own
        : subclasses.readClass(input, input.byte());
      return serializer.read(input);
    },
    write(output, value) {
      if (!isObject(value)) throw misfit(type, value);
      if (!Class || value.constructor === Class || !(value instanceof Class)) return own.write(output, value);
      const name = names.get(value.constructor);
      if (name !== undefined) return subclasses.writeClass(output, name).write(output, value);
      const advice = 'its own fields would be lost, so add it to "subclasses"';
      throw new Mismatch(Class.name, `the subclass ${show(value)}`, advice);
    },
  };
}

/** A union is a POJO of which only subclasses occur. Its variants' names are theirs. */
export function unionSerializer(type: TypeInformation, subclasses: Subclasses): Serializer {
  const shape = type.shape as UnionShape;
  const { tag, byTag, variants } = shape;
  const names = new Map<unknown, string>(Object.entries(variants).map(([name, each]) => [tagOf(each), name]));
  return {
    nullBytes: NULL,
    read(input) {
      const flag = input.byte();
      if (flag === OWN_CLASS) throw new Mismatch(String(type), "an instance of the base class");
      return subclasses.readClass(input, flag).read(input);
    },
    write(output, value) {
      if (!isObject(value)) throw misfit(type, value);
      const name = names.get(value[tag]);
      if (name === undefined && byTag.has(value[tag] as Literal)) {
        const advice = "it would be read back as text, so declare it in its variant as a LITERAL";
        throw new Mismatch("the variant's name", show(value[tag]), advice).under(tag);
      }
      if (name === undefined) throw misfit(type, value[tag]).under(tag);
      subclasses.writeClass(output, name).write(output, value);
    },
  };
}
