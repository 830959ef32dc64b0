// From a type to its closures. All are built at once, so that a type with no binary form is refused at once.
import { clip } from "../../errors.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { tagOf } from "../../types/choices.ts";
import { isCollection, isScalar } from "../../types/kinds.ts";
import type { Class, CompositeShape, DataType } from "../../types/shape.ts";
import { coreOf, type TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { validatorOf } from "../../types/wrappers.ts";
import { typeToDecode } from "../../validators/reading.ts";
import { GenericCodec } from "../generic/codec.ts";
import { collectionSerializer, mapSerializer, recordSerializer } from "./collections.ts";
import { eitherSerializer, optionSerializer, rowSerializer, tupleSerializer } from "./composites.ts";
import { genericSerializer } from "./generic.ts";
import { exactSerializer, pojoSerializer, Subclasses, unionSerializer } from "./pojos.ts";
import { scalarSerializer } from "./scalars.ts";
import type { FlinkSchemaOptions } from "./schema.ts";
import { type Serializer, Slot } from "./slot.ts";

type Options = Omit<FlinkSchemaOptions<never>, "isEndOfStream">;
type Declared = Readonly<Record<string, TypeInformation>>;

/** The kind that each of `FlinkTypes` is a layout of. */
const KINDS: Readonly<Record<string, string>> = {
  NULLABLE_LIST: "LIST",
  NULLABLE_SET: "SET",
  NULLABLE_MAP: "MAP",
  FLAGGED_ARRAY: "OBJECT_ARRAY",
  OPTION: "NULLABLE",
  SQL_TIMESTAMP: "INSTANT",
  SQL_DATE: "DATE",
  SQL_TIME: "DATE",
};

/** Flink reads the index as a signed byte. */
const MAX_REGISTERED = 128;

/** The slot of a whole message, and whether a record must go through `checkToWrite` first. */
export function buildRoot(type: TypeInformation, options: Options): { slot: Slot; needsCheck: boolean } {
  const builder = new Builder(options);
  const slot = builder.slotOf(typeToDecode(type), "$");
  builder.register(options.registeredSubclasses ?? []);
  return { slot, needsCheck: builder.needsCheck || validatorOf(type) !== undefined };
}

function refuse(problem: string): never {
  throw new TypeError(`Cannot use Flink's binary format: ${problem}`);
}

class Builder {
  /** Serializers check all else themselves, but run no test or validator and look for no unnamed field. */
  needsCheck = false;
  readonly #generic?: Serializer;
  readonly #slots = new Map<TypeInformation, Slot>();
  readonly #places: { subclasses: Subclasses; declared: Declared; base?: Class }[] = [];
  /** The steps from the root to the type that is being built. */
  readonly #path: string[] = [];

  constructor({ genericTypes = true, classes }: Options) {
    if (genericTypes) this.#generic = genericSerializer(new GenericCodec(classes));
  }

  slotOf(type: TypeInformation, step: string): Slot {
    let slot = this.#slots.get(type);
    if (slot) return slot;
    if (this.#path.push(step) > MAX_DEPTH + 1) this.#refuse("has no end: LAZY must return an existing type");
    this.#slots.set(type, slot = new Slot(type));
    slot.use(this.#serializerOf(slot.core));
    this.needsCheck ||= slot.isRefined;
    this.#path.pop();
    return slot;
  }

  /** Gives each place its indexes. An unknown name is refused, since it may shift those of the others. */
  register(names: readonly string[]): void {
    const known = new Map(this.#places.flatMap(({ declared }) => Object.entries(declared)));
    for (const name of names) if (!known.has(name)) refuse(`the type does not declare the subclass ${name}`);
    for (const { subclasses, declared, base } of this.#places) {
      subclasses.registered = [...new Set(names)].filter((name) => {
        const { class: Class } = known.get(name)!.shape as CompositeShape;
        return Object.hasOwn(declared, name) || (base && Class?.prototype instanceof base);
      });
      if (subclasses.registered.length > MAX_REGISTERED) {
        refuse(`over ${MAX_REGISTERED} subclasses are registered`);
      }
    }
  }

  #serializerOf(type: DataType): Serializer {
    const { shape } = type;
    if (shape.layout && KINDS[shape.layout] !== shape.kind) {
      this.#refuse(`has the unknown layout ${shape.layout}`);
    }
    if (isScalar(shape)) return scalarSerializer(type, shape);
    if (isCollection(shape)) return collectionSerializer(type, this.slotOf(shape.element, "[]"));
    switch (shape.kind) {
      case "GENERIC":
        return this.#generic ?? this.#refuse("is GENERIC, and genericTypes is false");
      case "ANY_OF":
        return this.#refuse("is ANY_OF, and the bytes would not say which: use EITHER or UNION");
      case "RECORD":
        return recordSerializer(type, this.slotOf(Types.MAP(Types.STRING, shape.value), ""));
      case "MAP":
        return mapSerializer(type, this.slotOf(shape.key, "[key]"), this.slotOf(shape.value, "[]"));
      case "EITHER":
        return eitherSerializer(type, {
          left: this.slotOf(shape.left, ".left"),
          right: this.slotOf(shape.right, ".right"),
        });
      case "NULLABLE":
        if (coreOf(shape.inner).shape.layout === "OPTION") this.#refuse("has two OPTIONs, and only one null");
        return optionSerializer(this.slotOf(shape.inner, ""));
      case "CASE_CLASS":
        if (shape.fields.length === 0) this.#refuse("is a case class with no fields, which takes no bytes");
        return tupleSerializer(type, this.#fieldSlots(shape));
      case "TUPLE":
        return tupleSerializer(type, this.#fieldSlots(shape));
      case "ROW":
        return rowSerializer(type, this.#fieldSlots(shape));
      case "POJO": {
        const own = exactSerializer(shape, this.#fieldSlots(shape));
        return pojoSerializer(type, own, this.#subclasses(shape.subclasses ?? {}, shape.class));
      }
      case "UNION":
        if (shape.other !== undefined) {
          this.#refuse("has an other variant, and an unknown class has no known end");
        }
        return unionSerializer(type, this.#subclasses(shape.variants));
    }
  }

  #fieldSlots({ fields, rest }: CompositeShape): Slot[] {
    if (rest === "keep") {
      this.#refuse("keeps unnamed fields, and the bytes have no names: use a RECORD field");
    }
    this.needsCheck ||= rest === "refuse";
    return fields.map(({ name, type }) => this.slotOf(type, `.${name}`));
  }

  /** Those of the class `base`, or without one the variants of a union. */
  #subclasses(declared: Declared, base?: Class): Subclasses {
    const layouts = Object.entries(declared).map(([name, type]): [string, Serializer] => {
      const shape = type.shape as CompositeShape;
      return [name, exactSerializer(shape, this.#fieldSlots(shape), base ? undefined : tagOf(type))];
    });
    const subclasses = new Subclasses(new Map(layouts));
    this.#places.push({ subclasses, declared, base });
    return subclasses;
  }

  #refuse(problem: string): never {
    refuse(`the type at ${clip(this.#path.join(""), 200)} ${problem}`);
  }
}
