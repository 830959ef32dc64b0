// Tuples, case classes, rows, and the two wrappers of a single value.
import { isObject } from "../../types/check.ts";
import { assembler, fieldGetters } from "../../types/composite.ts";
import { under } from "../../types/mismatch.ts";
import { Row, type RowKind } from "../../types/row.ts";
import type { CompositeShape } from "../../types/shape.ts";
import { Tuple } from "../../types/tuple.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { damaged, misfit } from "./faults.ts";
import type { Serializer, Slot } from "./slot.ts";

/** What Flink writes for a `Tuple0`. */
const EMPTY_TUPLE = 42;
/** In the order of their two bits, which open a row's mask. */
const ROW_KINDS: readonly RowKind[] = ["INSERT", "UPDATE_AFTER", "UPDATE_BEFORE", "DELETE"];
const KIND_BITS = 2;

/** A path goes by the data's names when it is read, and by the record's when it is written. */
function stepTo(shape: CompositeShape, position: number, by: "wireName" | "name"): string | number {
  return shape.positional ? position : shape.fields[position][by];
}

/** A tuple or a case class: the fields in order, and nothing else. */
export function tupleSerializer(type: TypeInformation, slots: Slot[]): Serializer {
  const shape = type.shape as CompositeShape;
  const assemble = assembler(shape);
  const getters = fieldGetters(shape);
  const arity = slots.length;
  return {
    read(input) {
      if (arity === 0 && !input.skip([EMPTY_TUPLE])) {
        throw damaged(`the ${EMPTY_TUPLE} of a Tuple0`, input.byte());
      }
      const values = new Array(arity);
      let i = 0;
      input.enter();
      try {
        for (; i < arity; i++) values[i] = slots[i].read(input);
      } catch (thrown) {
        throw under(thrown, stepTo(shape, i, "wireName"));
      }
      input.leave();
      return assemble(values);
    },
    write(output, value) {
      const fits = shape.kind === "TUPLE"
        ? value instanceof Tuple && value.getArity() === arity
        : isObject(value);
      if (!fits) throw misfit(type, value);
      if (arity === 0) output.byte(EMPTY_TUPLE);
      let i = 0;
      output.enter();
      try {
        for (; i < arity; i++) slots[i].write(output, getters[i](value));
      } catch (thrown) {
        throw under(thrown, stepTo(shape, i, "name"));
      }
      output.leave();
    },
  };
}

/** A mask, from the top bit down, of the kind and of which fields are null; then the other fields. */
export function rowSerializer(type: TypeInformation, slots: Slot[]): Serializer {
  const shape = type.shape as CompositeShape;
  const names = shape.fields.map((field) => field.name);
  const getters = fieldGetters(shape);
  const arity = slots.length;
  const maskBytes = Math.ceil((arity + KIND_BITS) / 8);
  const padding = (1 << (maskBytes * 8 - arity - KIND_BITS)) - 1;
  return {
    read(input) {
      const { bytes } = input;
      const mask = input.take(maskBytes);
      if (bytes[input.at - 1] & padding) throw damaged(`the mask of ${arity} fields`, "a null beyond them");
      const values = new Array(arity);
      let i = 0;
      input.enter();
      try {
        for (let bit = KIND_BITS; i < arity; i++, bit++) {
          const isNull = bytes[mask + (bit >> 3)] & (0x80 >> (bit & 7));
          values[i] = isNull ? slots[i].forNull() : slots[i].read(input);
        }
      } catch (thrown) {
        throw under(thrown, stepTo(shape, i, "wireName"));
      }
      input.leave();
      return new Row(values, names, ROW_KINDS[bytes[mask] >> (8 - KIND_BITS)]);
    },
    write(output, row) {
      if (!(row instanceof Row) || row.getArity() !== arity) throw misfit(type, row);
      const kind = ROW_KINDS.indexOf(row.kind);
      if (kind < 0) throw misfit(type, row.kind, `a row's kind is one of ${ROW_KINDS.join(", ")}`);
      const mask = output.at;
      for (let i = 0; i < maskBytes; i++) output.byte(i === 0 ? kind << (8 - KIND_BITS) : 0);
      let i = 0;
      output.enter();
      try {
        for (let bit = KIND_BITS; i < arity; i++, bit++) {
          const value = getters[i](row);
          if (slots[i].isFlaggedNull(value)) output.bytes[mask + (bit >> 3)] |= 0x80 >> (bit & 7);
          else slots[i].write(output, value);
        }
      } catch (thrown) {
        throw under(thrown, stepTo(shape, i, "name"));
      }
      output.leave();
    },
  };
}

export function eitherSerializer(type: TypeInformation, sides: { left: Slot; right: Slot }): Serializer {
  return {
    read(input) {
      const isLeft = input.flag();
      input.enter();
      try {
        return isLeft ? { left: sides.left.read(input) } : { right: sides.right.read(input) };
      } catch (thrown) {
        throw under(thrown, isLeft ? "left" : "right");
      } finally {
        input.leave();
      }
    },
    write(output, value) {
      if (!isObject(value) || "left" in value === "right" in value) throw misfit(type, value);
      const side = "left" in value ? "left" : "right";
      output.byte(side === "left" ? 1 : 0);
      output.enter();
      try {
        sides[side].write(output, value[side]);
      } catch (thrown) {
        throw under(thrown, side);
      }
      output.leave();
    },
  };
}

export function optionSerializer(some: Slot): Serializer {
  return {
    nullBytes: [0],
    read(input) {
      input.flag(); // The slot has seen to a 0, and this refuses all but a 1.
      return some.read(input);
    },
    write(output, value) {
      output.byte(1);
      some.write(output, value);
    },
  };
}
