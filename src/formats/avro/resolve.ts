// Schema resolution. Each step is planned from three things: the schema that wrote the bytes, the schema that
// reads them (the same one, unless the user gave another), and the type that the value must have.
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { collectionOf } from "../../types/collections.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { AnyOfShape, BareType } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOf } from "../../types/weights.ts";
import { admitsNull, findWrapper, optionalOf, refinerOf, unwrap } from "../../types/wrappers.ts";
import { ARRAY, charge, OBJECT } from "../../weight.ts";
import { enumStep, keyParser, scalarStep } from "./leaves.ts";
import { matchOf } from "./matching.ts";
import { isUsualFor, scalarTypeOf } from "./natural_type.ts";
import {
  describeNode,
  type EnumNode,
  isScalarNode,
  type Node,
  type RecordNode,
  type ScalarNode,
} from "./node.ts";
import { type Planner, recordOf, variantStep } from "./records.ts";
import { readNull } from "./scalars.ts";
import {
  ABSENT_STEP,
  arrayStep,
  firstFitStep,
  mapStep,
  refinedStep,
  refuse,
  type Step,
  unionStep,
} from "./steps.ts";

const NULL_STEP: Step = { read: readNull };
/** With its closures, and the code that is generated from it. */
const STEP_WEIGHT = 384;

/** The plain decoder for these three. */
export function resolve(writer: Node, reader: Node, type: TypeInformation): Step {
  return new Resolver().step(writer, reader, type);
}

class Resolver implements Planner {
  /** By writer, since a schema may name a type many times, and a record inside itself. */
  readonly #planned = new Map<Node, { reader: Node; type: TypeInformation; step: Step }[]>();
  #depth = 0;

  /** `last` says that the writer is the last branch of a union, and so the right of an `EITHER`. */
  step(writer: Node, reader: Node, type: TypeInformation, last = false): Step {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    charge(STEP_WEIGHT);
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
    const asNull = writer.type === "null" && nullStep(wrapped);
    if (asNull) return asNull;
    const type = unwrap(wrapped);
    const { shape } = type;
    // Each level takes few calls, with no callback among them, so that `MAX_DEPTH` levels fit on the stack.
    const step =
      writer.type === "record" && (isComposite(shape) || shape.kind === "GENERIC" || shape.kind === "RECORD")
        ? recordOf(this, writer, reader as RecordNode, type)
        : this.recall(writer, reader, type) ?? this.#bare(writer, reader, type, last);
    if (!step) return refuse(String(type), writer, adviceFor(writer, type));
    const refine = refinerOf(wrapped);
    return refine ? refinedStep(step, refine) : step;
  }

  /** All but a record that is read by its fields. Gives false where the writer's values are of another sort. */
  #bare(writer: Node, reader: Node, type: BareType, last: boolean): Step | false {
    const { shape } = type;
    if (isScalar(shape)) return this.#leaf(writer, reader, type);
    if (isComposite(shape)) return false;
    if (isCollection(shape)) {
      if (writer.type !== "array") return this.#leaf(writer, reader, type);
      const item = this.step(writer.items, itemsOf(reader), shape.element);
      const isList = shape.kind === "LIST" || shape.kind === "OBJECT_ARRAY";
      const finish = isList ? undefined : (all: unknown[]) => collectionOf(shape, all);
      return arrayStep({
        form: "array",
        weight: weightOf(type),
        item,
        itemBytes: writer.items.minBytes,
        finish,
      });
    }
    switch (shape.kind) {
      case "GENERIC": {
        if (writer.type !== "array" && writer.type !== "map") return this.#leaf(writer, reader, type);
        const [item, itemBytes] = [this.step(writer.items, itemsOf(reader), type), writer.items.minBytes];
        return writer.type === "map"
          ? mapStep(item, itemBytes)
          : arrayStep({ form: "array", weight: ARRAY, item, itemBytes });
      }
      case "RECORD":
      case "MAP": {
        const keyOf = shape.kind === "MAP" ? keyParser(shape.key) : undefined;
        if (writer.type !== "map" || (shape.kind === "MAP" && !keyOf)) return false;
        return mapStep(this.step(writer.items, itemsOf(reader), shape.value), writer.items.minBytes, keyOf);
      }
      case "EITHER":
        return this.#either(writer, reader, shape, last);
      case "UNION":
        return writer.type === "record" &&
          this.remember(writer, reader, type, variantStep(this, writer, reader as RecordNode, shape));
      case "ANY_OF":
        return this.remember(writer, reader, type, this.#anyOf(writer, reader, type, shape));
    }
  }

  #leaf(writer: Node, reader: Node, type: TypeInformation): Step | false {
    if (isScalarNode(writer)) return scalarStep(writer, reader as ScalarNode, type) ?? false;
    const step = writer.type === "enum" && enumStep(writer, reader as EnumNode, type);
    return !!step && this.remember(writer, reader, type, step);
  }

  recall(writer: Node, reader: Node, type: TypeInformation): Step | undefined {
    return this.#planned.get(writer)?.find((each) => each.reader === reader && each.type === type)?.step;
  }

  remember(writer: Node, reader: Node, type: TypeInformation, step: Step): Step {
    this.#planned.set(writer, [...this.#planned.get(writer) ?? [], { reader, type, step }]);
    return step;
  }

  #either(writer: Node, reader: Node, shape: Record<"left" | "right", TypeInformation>, last: boolean): Step {
    const sides = (last ? ["right", "left"] as const : ["left", "right"] as const)
      .map((side) => ({ side, step: this.step(writer, reader, shape[side]) }));
    const fitting = sides.filter(({ step }) => !step.refusal);
    const { side, step } = fitting.find(({ side }) => isUsualFor(reader, shape[side])) ?? fitting[0] ??
      sides[0];
    const { read, weight = 0, refusal } = step;
    return { read: (input) => ({ [side]: read(input) }), weight: weight + 2 * OBJECT, refusal };
  }

  #anyOf(writer: Node, reader: Node, type: TypeInformation, { options }: AnyOfShape): Step {
    // Text and bytes each pass for the other, so the options that match what was written go first.
    const crosses = (option: TypeInformation) =>
      Number(!!TRAITS[unwrap(option).shape.kind].bytes === (writer.type === "string"));
    const isTextOrBytes = writer.type === "string" || writer.type === "bytes";
    const steps = (isTextOrBytes ? options.toSorted((a, b) => crosses(a) - crosses(b)) : options)
      .map((option) => this.step(writer, reader, option))
      .filter((step) => !step.refusal);
    if (steps.length < 2) return steps[0] ?? refuse(String(type), writer);
    return firstFitStep(
      steps,
      () => new Mismatch(String(type), `an Avro ${describeNode(writer)} that fits none`),
    );
  }
}

function itemsOf(node: Node): Node {
  return (node as Node & { items: Node }).items;
}

/** Avro has only null to say that a field is absent. A default never takes the place of a null, though. */
function nullStep(type: TypeInformation): Step | undefined {
  const optional = optionalOf(type);
  const mayBeAbsent = optional !== undefined && optional.fallback === undefined;
  if (!admitsNull(type)) return mayBeAbsent ? ABSENT_STEP : undefined;
  const refine = refinerOf(type);
  if (!refine) return NULL_STEP;
  const validated = findWrapper(type, "VALIDATED");
  return refinedStep(NULL_STEP, () => {
    const value = refine(null);
    if (!(value instanceof Mismatch) || !validated) return value;
    const absent = mayBeAbsent ? undefined : refine(undefined);
    return absent instanceof Mismatch ? value : absent;
  });
}

function adviceFor(writer: Node, { shape: { kind } }: TypeInformation): string | undefined {
  if (writer.type === "null") return "use Types.NULLABLE";
  if (writer.logical) return `use Types.${scalarTypeOf(writer as ScalarNode)}`;
  if (writer.type !== "long" && writer.type !== "int") return;
  if (kind === "DATE" || kind === "INSTANT") return "a number needs its unit: use Types.EPOCH";
  if (writer.type === "long") return "use Types.LONG or Types.SAFE_LONG";
}
