// Schema resolution for Avro's records.
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { isPlainObject } from "../../kernel/generated_code.ts";
import { absentValue } from "../../types/check.ts";
import { tagOf, variantFor } from "../../types/choices.ts";
import { assembler } from "../../types/composite.ts";
import { fieldOf } from "../../types/fields.ts";
import { isComposite } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { CompositeShape, Field, Literal, UnionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { sparseFields } from "../../types/hidden_classes.ts";
import { weightOf } from "../../types/weights.ts";
import { findWrapper } from "../../types/wrappers.ts";
import { charge, rewind, SLOT, weighed } from "../../weight.ts";
import { DatumInput } from "./datum_input.ts";
import { encodeDefault } from "./defaults.ts";
import { fieldSources, planFields } from "./matching.ts";
import { counterparts, namesake } from "./names.ts";
import { describeNode, type FieldNode, type Node, type RecordNode } from "./node.ts";
import { skipperOf } from "./skip.ts";
import {
  ABSENT_STEP,
  type FieldStep,
  recordStep,
  refusalUnder,
  refuse,
  refusedStep,
  type Step,
  throwMismatch,
  unionStep,
} from "./steps.ts";

/** Plans the steps of a record's fields, and knows those that it has planned. */
export interface Planner {
  step(writer: Node, reader: Node, type: TypeInformation): Step;
  recall(writer: Node, reader: Node, type: TypeInformation): Step | undefined;
  remember(writer: Node, reader: Node, type: TypeInformation, step: Step): Step;
}

/** How many of the writer's fields an error names. */
const LISTED_FIELDS = 20;
/** A record's step, with the class of its objects; and each field's place in it. */
const RECORD_STEP_WEIGHT = 2048;
const FIELD_STEP_WEIGHT = 128;
/** From this depth on, looking for a tag through the same bytes at every level is charged, which bounds its time. */
const CHARGED_LOOK_DEPTH = 8;

/** The variant is the one that the record's tag names, or without such a field, the one named as the record. */
export function variantStep(
  planner: Planner,
  writer: RecordNode,
  reader: RecordNode,
  shape: UnionShape,
): Step {
  const { wireTag, variants, byTag, other } = shape;
  const tagField = reader.fields.find((field) => field.name === wireTag);
  if (!tagField) {
    const names = Object.keys(variants);
    const name = namesake(reader, names) ?? other;
    if (name !== undefined) return recordOf(planner, writer, reader, variants[name], tagOf(variants[name]));
    return refuse(`a record with the field ${wireTag}, or one named ${names.join(" or ")}`, reader);
  }

  const tagAt = writer.fields.indexOf(fieldSources(writer, reader).get(tagField)!);
  const upToTag = { ...writer, fields: writer.fields.slice(0, tagAt + 1) };
  const peek = recordOf(planner, upToTag, reader, Types.POJO({ tag: Types.NAMED(wireTag, Types.GENERIC) }));
  const steps = new Map(
    Array.from(byTag.values(), (each) => [each, recordOf(planner, writer, reader, each)]),
  );
  const all = [...steps.values()];
  return {
    refusal: peek.refusal ?? (all.every((step) => step.refusal) ? all[0]?.refusal : undefined),
    read(input): unknown {
      const [start, before] = [input.at, weighed()];
      const { tag } = peek.read(input) as { tag: unknown };
      rewind(before);
      if (input.depth >= CHARGED_LOOK_DEPTH) charge(input.at - start);
      const variant = throwMismatch(variantFor(shape, typeof tag === "bigint" ? Number(tag) : tag));
      input.at = start;
      return steps.get(variant as TypeInformation)!.read(input);
    },
  };
}

/** `tag` is the value of a variant's first field, where the record's name stands for it. */
export function recordOf(
  planner: Planner,
  writer: RecordNode,
  reader: RecordNode,
  wanted: TypeInformation,
  tag?: Literal,
): Step {
  const type = subclassFor(reader, wanted) ?? wanted;
  const known = planner.recall(writer, reader, type);
  if (known) return known;

  const { shape, refused } = fieldsFor(reader, type);
  const plan = planFields(writer, reader, shape);
  charge(RECORD_STEP_WEIGHT + FIELD_STEP_WEIGHT * plan.length);
  const fields = plan.map(({ source, slot }): FieldStep => {
    const { name, wireName } = slot < 0 ? fieldOf(source!.name, type) : shape.fields[slot];
    const position = shape.positional && slot >= 0 ? slot : undefined;
    return { key: position ?? name, wireKey: position ?? wireName, slot, step: ABSENT_STEP };
  });
  const step = recordStep({
    form: "record",
    weight: weightOf({ shape }) + weightOfIndexes(shape),
    fields,
    // Only `assemble` weighs a choice of absent fields.
    plainObject: isPlainObject(shape) && !sparseFields(shape),
    slots: shape.fields.length,
    assemble: assembler(shape),
  });
  planner.remember(writer, reader, type, step);

  for (let i = 0; i < plan.length; i++) {
    const { source, wanted, slot } = plan[i];
    const field = shape.fields[slot];
    if (slot < 0) fields[i].step = { read: skipperOf(source!.node) };
    else if (refused.has(field)) fields[i].step = source ? onlyNull(source.node) : ABSENT_STEP;
    else if (source) fields[i].step = planner.step(source.node, wanted!.node, field.type);
    else if (slot === 0 && tag !== undefined) fields[i].step = { read: () => tag };
    else fields[i].step = missingStep(planner, field, wanted, writer);
  }
  const unfit = fields.find((field) => field.step.refusal);
  step.refusal = unfit && refusalUnder(unfit.wireKey, unfit.step);
  return step;
}

/** The type's fields, and after them those of the record's others that the type keeps or refuses. */
function fieldsFor(
  reader: RecordNode,
  type: TypeInformation,
): { shape: CompositeShape; refused: Set<Field> } {
  const given = type.shape;
  if (!isComposite(given)) {
    const each = given.kind === "RECORD" ? given.value : type;
    const fields = reader.fields.map(({ name }) => ({ name, wireName: name, type: each }));
    return { shape: { kind: "POJO", fields }, refused: new Set() };
  }
  if (!given.rest) return { shape: given, refused: new Set() };
  const named = new Set(counterparts(given, reader));
  const rest = reader.fields.filter((field) => !named.has(field)).map(({ name }) =>
    fieldOf(name, Types.GENERIC)
  );
  // A kept field must not take the place of a NAMED one.
  const clashes = ({ name }: Field) => given.fields.some((field) => field.name === name);
  const refused = new Set(given.rest === "refuse" ? rest : rest.filter(clashes));
  return { shape: { ...given, fields: [...given.fields, ...rest] }, refused };
}

/** For a field that the type refuses. A null says that it is absent. */
function onlyNull(node: Node): Step {
  if (node.type !== "union") return node.type === "null" ? ABSENT_STEP : refuse("no such field", node);
  const branches = node.branches.map(onlyNull);
  return branches.includes(ABSENT_STEP) ? unionStep(branches) : refuse("no such field", node);
}

/** A field whose name is a number can give each object an array that long. */
function weightOfIndexes({ fields }: CompositeShape): number {
  return 2 * SLOT *
    fields.reduce((most, { name }) => /^\d{1,6}$/.test(name) ? Math.max(most, +name) : most, 0);
}

/** A field that the writer does not have. */
function missingStep(
  planner: Planner,
  field: Field,
  readerField: FieldNode | undefined,
  writer: RecordNode,
): Step {
  if (readerField?.default !== undefined) {
    // Reading the default afresh each time gives every record a copy of its own.
    const buffer = new ByteBuffer();
    buffer.append(encodeDefault(readerField));
    const { read, weight, refusal } = planner.step(readerField.node, readerField.node, field.type);
    return { read: () => read(new DatumInput(buffer, buffer.start, buffer.end)), weight, refusal };
  }
  const names = writer.fields.slice(0, LISTED_FIELDS).map(({ name }) => show(name)).join(", ");
  const more = writer.fields.length > LISTED_FIELDS ? "..." : "";
  const advice = `the writer's ${describeNode(writer)} has ${names || "no fields"}${more}`;
  const refusal = () => new Mismatch(String(field.type), "nothing", advice);
  if (!findWrapper(field.type, "OPTIONAL", "VALIDATED")) return refusedStep(refusal);
  return {
    read(): unknown {
      const value = absentValue(field);
      if (value instanceof Mismatch) throw refusal();
      return value;
    },
  };
}

/** The declared subclass that is named as the record is. Its base class would lose its own fields. */
function subclassFor(record: RecordNode, { shape }: TypeInformation): TypeInformation | undefined {
  const subclasses = (isComposite(shape) && shape.subclasses) || {};
  const name = namesake(record, Object.keys(subclasses));
  return name === undefined ? undefined : subclasses[name];
}
