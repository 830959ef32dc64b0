// A POJO opens with a flag: null, the declared class, or a subclass by its name or its registration index.
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { GeneratedCode, isPlainObject } from "../../kernel/generated_code.ts";
import { isObject } from "../../types/check.ts";
import { assembler, fieldGetters } from "../../types/composite.ts";
import { Mismatch, show, under } from "../../types/mismatch.ts";
import type { CompositeShape, UnionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { damaged, misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import { type Layout, NULL_IF_SET, type Slot } from "./slot.ts";

const NULL = [1];
const OWN_CLASS = 2;
const NAMED_SUBCLASS = 4;
const INDEXED_SUBCLASS = 8;

/** The subclasses that may stand in one place. */
export class Subclasses {
  /** The registered ones, each at its index. Flink counts only those that extend the class in this place. */
  registered: readonly string[] = [];
  readonly #layouts: ReadonlyMap<string, Layout>;

  constructor(layouts: ReadonlyMap<string, Layout>) {
    this.#layouts = layouts;
  }

  /** Reads which subclass follows, and returns its layout. */
  readClass(input: Input, flag: number): Layout {
    const name = this.#readName(input, flag);
    const layout = this.#layouts.get(name);
    if (!layout) throw new Mismatch("a declared class", `the subclass ${name}`, "add it to the type");
    return layout;
  }

  /** Writes which subclass follows, and returns its layout. */
  writeClass(output: Output, name: string): Layout {
    const index = this.registered.indexOf(name);
    if (index >= 0) {
      output.raw([INDEXED_SUBCLASS, index]);
    } else {
      const bytes = encodeUtf8(name);
      output.byte(NAMED_SUBCLASS);
      output.short(bytes.length);
      output.raw(bytes);
    }
    return this.#layouts.get(name)!;
  }

  #readName(input: Input, flag: number): string {
    if (flag === NAMED_SUBCLASS) {
      const start = input.take(input.view.getUint16(input.take(2)));
      return input.buffer.text(start, input.at);
    }
    if (flag !== INDEXED_SUBCLASS) throw damaged("a POJO's flag of 1, 2, 4 or 8", flag);
    const index = input.byte();
    if (index < this.registered.length) return this.registered[index];
    const advice = 'list the job\'s registrations in the option "registeredSubclasses"';
    throw new Mismatch("a declared class", `the registered subclass number ${index}`, advice);
  }
}

/**
 * An instance of exactly one class: its flag, and then each field behind a null flag, sorted by name. As a
 * union's variant, its first field is the tag, which the class name stands for.
 */
export function exactLayout(shape: CompositeShape, slots: Slot[], variant?: string): Layout {
  const assemble = generatedAssembler(shape) ?? assembler(shape);
  const getters = fieldGetters(shape);
  const fields = shape.fields
    .map(({ name }, position) => ({ name, position, slot: slots[position], get: getters[position] }))
    .slice(variant === undefined ? 0 : 1)
    .sort((a, b) => a.name < b.name ? -1 : 1);
  return {
    read(input) {
      const flag = input.byte();
      if (flag !== OWN_CLASS) throw damaged(`the flag ${OWN_CLASS} after a subclass`, flag);
      const values = new Array(slots.length);
      if (variant !== undefined) values[0] = variant;
      let i = 0;
      input.enter();
      try {
        for (; i < fields.length; i++) values[fields[i].position] = fields[i].slot.read(input, NULL_IF_SET);
      } catch (thrown) {
        throw under(thrown, fields[i].name);
      }
      input.leave();
      return assemble(values);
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

/** What `assembler` gives, where code can be generated. Storing by a key that varies is four times as slow. */
function generatedAssembler(shape: CompositeShape): ((values: unknown[]) => unknown) | undefined {
  if (!isPlainObject(shape)) return;
  const program = new GeneratedCode();
  const names = shape.fields.map((field) => field.name);
  const body = () => `${program.record(names, (n) => `values[${n}]`)} return record;`;
  return program.compile(program.define(shape, "values", body));
}

export function pojoLayout(type: TypeInformation, own: Layout, subclasses: Subclasses): Layout {
  const { class: Class, subclasses: declared = {} } = type.shape as CompositeShape;
  const names = new Map<unknown, string>();
  for (const [name, { shape }] of Object.entries(declared)) names.set((shape as CompositeShape).class, name);
  return {
    nullBytes: NULL,
    read(input) {
      const layout = input.bytes[input.at] === OWN_CLASS ? own : subclasses.readClass(input, input.byte());
      return layout.read(input);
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
export function unionLayout(type: TypeInformation, subclasses: Subclasses): Layout {
  const { tag, variants } = type.shape as UnionShape;
  return {
    nullBytes: NULL,
    read(input) {
      const flag = input.byte();
      if (flag === OWN_CLASS) throw new Mismatch(String(type), "an instance of the base class");
      return subclasses.readClass(input, flag).read(input);
    },
    write(output, value) {
      if (!isObject(value)) throw misfit(type, value);
      const name = value[tag];
      if (typeof name !== "string" || !Object.hasOwn(variants, name)) throw misfit(type, name).under(tag);
      subclasses.writeClass(output, name).write(output, value);
    },
  };
}
