// Schema resolution. Each step is planned from three things: the schema that wrote the bytes, the schema that
// reads them (the same one, unless the user gave another), and the type that the value must have.
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { isPlainObject } from "../../kernel/generated_code.ts";
import { absentValue } from "../../types/check.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler, optionalOf } from "../../types/composite.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { admitsNull, type CompositeShape, type Field, type UnionShape, unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { fieldOf } from "../../types/fields.ts";
import { Cursor } from "./cursor.ts";
import { encodeDefault } from "./defaults.ts";
import { enumStep, keyParser, scalarStep } from "./leaves.ts";
import { fieldSources, matchOf, planFields } from "./matching.ts";
import { namesake } from "./names.ts";
import { isUsualFor, scalarTypeOf } from "./natural_type.ts";
import {
  describeNode,
  type EnumNode,
  type FieldNode,
  type Node,
  type RecordNode,
  type ScalarNode,
} from "./node.ts";
import { readNull } from "./scalars.ts";
import { skipperOf } from "./skip.ts";
import {
  arrayStep,
  type FieldStep,
  mapStep,
  recordStep,
  refusalUnder,
  refusedStep,
  type Step,
  unionStep,
} from "./steps.ts";

/** How many of the writer's fields an error names. */
const LISTED_FIELDS = 20;
const NULL_STEP: Step = { read: readNull };
const ABSENT_STEP: Step = { read: () => undefined };

/** The plain decoder for these three. */
export function resolve(writer: Node, reader: Node, type: TypeInformation): Step {
  return new Resolver().step(writer, reader, type);
}

class Resolver {
  /** By writer, since a schema may name a type many times, and a record inside itself. */
  readonly #planned = new Map<Node, { reader: Node; type: TypeInformation; step: Step }[]>();
  #depth = 0;

  /** `last` says that the writer is the last branch of a union, and so the right of an `EITHER`. */
  step(writer: Node, reader: Node, type: TypeInformation, last = false): Step {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    let step;
    if (writer.type === "union") {
      const final = writer.branches.findLastIndex((branch) => branch.type !== "null");
      const branches = writer.branches.map((branch, i) => {
        return this.step(branch, reader === writer ? branch : reader, type, i === final);
      });
      step = unionStep(branches);
      // That null does not fit says less than why a value does not.
      if (branches.every((branch) => branch.refusal)) step.refusal = branches.at(final)?.refusal;
    } else {
      const match = reader === writer ? reader : matchOf(writer, reader);
      const advice = "name" in writer && writer.type === reader.type
        ? "an alias matches another name"
        : undefined;
      step = match
        ? this.#matched(writer, match, type, last)
        : refuse(`the reader's ${describeNode(reader)}`, writer, advice);
    }
    this.#depth--;
    return step;
  }

  /** Neither schema is a union here, and the two match. */
  #matched(writer: Node, reader: Node, wrapped: TypeInformation, last: boolean): Step {
    const type = unwrap(wrapped);
    const { shape } = type;
    const generic = shape.kind === "GENERIC";
    if (writer.type === "null") {
      if (admitsNull(wrapped)) return NULL_STEP;
      if (mayBeAbsent(wrapped)) return ABSENT_STEP;
    }
    if (shape.kind === "EITHER") return this.#either(writer, reader, shape, last);

    let step: Step | undefined;
    if (writer.type === "record") {
      if (shape.kind === "UNION") {
        step = this.#recall(writer, reader, type) ??
          this.#remember(writer, reader, type, this.#variant(writer, reader as RecordNode, shape));
      } else if (generic || "fields" in shape) {
        step = this.#record(writer, reader as RecordNode, subclassFor(reader as RecordNode, type) ?? type);
      }
    } else if ("items" in writer) {
      step = this.#collection(writer, (reader as typeof writer).items, type);
    } else if (writer.type === "enum") {
      if (generic || shape.kind === "ENUM" || shape.kind === "STRING") {
        step = this.#recall(writer, reader, type) ??
          this.#remember(writer, reader, type, enumStep(writer, reader as EnumNode, type));
      }
    } else {
      step = scalarStep(writer as ScalarNode, reader as ScalarNode, type);
    }
    return step ?? refuse(String(type), writer, adviceFor(writer, type));
  }

  #recall(writer: Node, reader: Node, type: TypeInformation): Step | undefined {
    return this.#planned.get(writer)?.find((each) => each.reader === reader && each.type === type)?.step;
  }

  #remember(writer: Node, reader: Node, type: TypeInformation, step: Step): Step {
    this.#planned.set(writer, [...this.#planned.get(writer) ?? [], { reader, type, step }]);
    return step;
  }

  #collection(writer: Node & { items: Node }, readerItems: Node, type: TypeInformation): Step | undefined {
    const { shape } = type;
    const { items } = writer;
    const item = (itemType: TypeInformation) => this.step(items, readerItems, itemType);
    if (writer.type === "map") {
      if (shape.kind === "GENERIC") return mapStep(item(type), items.minBytes);
      const keyOf = shape.kind === "MAP" && keyParser(unwrap(shape.key));
      return keyOf ? mapStep(item(shape.value), items.minBytes, keyOf) : undefined;
    }
    if (shape.kind === "GENERIC") return arrayStep({ item: item(type), itemBytes: items.minBytes });
    if (!("element" in shape)) return;
    const plain = shape.kind === "LIST" || shape.kind === "OBJECT_ARRAY";
    const finish = plain ? undefined : (all: unknown[]) => collectionOf(shape, all);
    return arrayStep({ item: item(shape.element), itemBytes: items.minBytes, finish });
  }

  #either(writer: Node, reader: Node, shape: Record<"left" | "right", TypeInformation>, last: boolean): Step {
    const sides = (last ? ["right", "left"] as const : ["left", "right"] as const)
      .map((side) => ({ side, step: this.step(writer, reader, shape[side]) }));
    const fitting = sides.filter(({ step }) => !step.refusal);
    const { side, step } = fitting.find(({ side }) => isUsualFor(reader, shape[side])) ?? fitting[0] ??
      sides[0];
    return { read: (cursor) => ({ [side]: step.read(cursor) }), refusal: step.refusal };
  }

  /** The variant is the one that the record's tag names, or without such a field, the one named as the record. */
  #variant(writer: RecordNode, reader: RecordNode, { tag, variants }: UnionShape): Step {
    const names = Object.keys(variants);
    const tagField = reader.fields.find((field) => field.name === tag);
    if (!tagField) {
      const name = namesake(reader, names);
      if (name !== undefined) return this.#record(writer, reader, variants[name], name);
      return refuse(`a record with the field ${tag}, or one named ${names.join(" or ")}`, reader);
    }

    const tagAt = writer.fields.indexOf(fieldSources(writer, reader).get(tagField)!);
    const upToTag = { ...writer, fields: writer.fields.slice(0, tagAt + 1) };
    const peek = this.#record(upToTag, reader, Types.POJO({ [tag]: Types.ENUM(names) }));
    const steps = new Map(names.map((name) => [name, this.#record(writer, reader, variants[name])]));
    const all = [...steps.values()];
    return {
      refusal: peek.refusal ?? (all.every((step) => step.refusal) ? all[0]?.refusal : undefined),
      read(cursor): unknown {
        const start = cursor.at;
        const name = (peek.read(cursor) as Record<string, string>)[tag];
        cursor.at = start;
        return steps.get(name)!.read(cursor);
      },
    };
  }

  /** `tag` is the value of a variant's first field, where the record's name stands for it. */
  #record(writer: RecordNode, reader: RecordNode, type: TypeInformation, tag?: string): Step {
    const known = this.#recall(writer, reader, type);
    if (known) return known;

    const shape: CompositeShape = "fields" in type.shape
      ? type.shape
      : { kind: "POJO", fields: reader.fields.map(({ name }) => fieldOf(name, type)) };
    const plan = planFields(writer, reader, shape);
    const fields = plan.map(({ source, slot }): FieldStep => {
      const key = slot < 0 ? source!.name : shape.positional ? slot : shape.fields[slot].name;
      return { key, slot, step: ABSENT_STEP };
    });
    const plainObject = isPlainObject(shape);
    const step = recordStep({ fields, plainObject, slots: shape.fields.length, assemble: assembler(shape) });
    this.#remember(writer, reader, type, step);

    for (let i = 0; i < plan.length; i++) {
      const { source, wanted, slot } = plan[i];
      if (slot < 0) fields[i].step = { read: skipperOf(source!.node) };
      else if (source) fields[i].step = this.step(source.node, wanted!.node, shape.fields[slot].type);
      else if (slot === 0 && tag !== undefined) fields[i].step = { read: () => tag };
      else fields[i].step = this.#missing(shape.fields[slot], wanted, writer);
    }
    const refused = fields.find((field) => field.step.refusal);
    step.refusal = refused && refusalUnder(refused.key, refused.step);
    return step;
  }

  /** A field that the writer does not have. */
  #missing(field: Field, readerField: FieldNode | undefined, writer: RecordNode): Step {
    if (readerField?.default !== undefined) {
      // Reading the default afresh each time gives every record a copy of its own.
      const buffer = new ByteBuffer();
      buffer.append(encodeDefault(readerField));
      const { read, refusal } = this.step(readerField.node, readerField.node, field.type);
      return { read: () => read(new Cursor(buffer, buffer.start, buffer.end)), refusal };
    }
    if (optionalOf(field.type)) return { read: () => absentValue(field) };
    const names = writer.fields.slice(0, LISTED_FIELDS).map(({ name }) => show(name)).join(", ");
    const more = writer.fields.length > LISTED_FIELDS ? "..." : "";
    const advice = `the writer's ${describeNode(writer)} has ${names || "no fields"}${more}`;
    return refusedStep(() => new Mismatch(String(field.type), "nothing", advice));
  }
}

/** The declared subclass that is named as the record is. Its base class would lose its own fields. */
function subclassFor(record: RecordNode, type: TypeInformation): TypeInformation | undefined {
  const { subclasses = {} } = type.shape as CompositeShape;
  const name = namesake(record, Object.keys(subclasses));
  return name === undefined ? undefined : subclasses[name];
}

function refuse(expected: string, writer: Node, advice?: string): Step {
  return refusedStep(() => new Mismatch(expected, `Avro ${describeNode(writer)}`, advice));
}

function adviceFor(writer: Node, { shape: { kind } }: TypeInformation): string | undefined {
  if (writer.type === "null") return "use Types.NULLABLE";
  if (writer.logical) return `use Types.${scalarTypeOf(writer as ScalarNode)}`;
  if (writer.type !== "long" && writer.type !== "int") return;
  if (kind === "DATE" || kind === "INSTANT") return "a number needs its unit: use Types.EPOCH";
  if (writer.type === "long") return "use Types.LONG or Types.SAFE_LONG";
}

/** Avro has only null to say that a field is absent. A default never takes the place of a null, though. */
function mayBeAbsent(type: TypeInformation): boolean {
  const optional = optionalOf(type);
  return optional !== undefined && optional.fallback === undefined;
}
