import { absentValue } from "../../types/check.ts";
import { fieldOf } from "../../types/fields.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { Refine } from "../../types/refinement.ts";
import type { DataType } from "../../types/shape.ts";
import { coreOf, TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { mapParts } from "../../types/walk.ts";
import { weightOf } from "../../types/weights.ts";
import { admitsNull, findWrapper, optionalOf, refinerOf } from "../../types/wrappers.ts";
import { charge } from "../../weight.ts";
import { misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";

/** Which value means null, in the flag that a container puts before an element. */
export type NullFlag = boolean;
export const NULL_IF_SET: NullFlag = true;
export const NULL_IF_CLEAR: NullFlag = false;

/** The bytes of a type's values, null aside. Each value takes at least one byte. */
export interface Serializer {
  read(input: Input): unknown;
  /** Throws a {@link Mismatch} if the value is not of the type. */
  write(output: Output, value: unknown): void;
  /** How null is written, if it can be without a flag from the container. */
  readonly nullBytes?: readonly number[];
}

/**
 * A place for a value of one type: a field, an element or the whole message. It settles the type's wrappers, and
 * all that concerns null. In Flink's bytes that is the container's and the serializer's affair, and here the type's.
 *
 * Flags are parameters, and not serializers that wrap others, so that `MAX_DEPTH` levels fit on the stack.
 */
export class Slot {
  /** The type whose bytes these are. */
  readonly core: DataType;
  /** It comes second, since that of a recursive type needs this slot. */
  serializer!: Serializer;
  /** Whether a test or validator must see each value. */
  readonly isRefined: boolean;
  readonly #type: TypeInformation;
  readonly #nullable: boolean;
  readonly #optional: boolean;
  readonly #validated: boolean;
  /** Scala's `None` is an object, so a container does not flag it as null. */
  readonly #nullIsValue: boolean;
  readonly #refine?: Refine;
  readonly #weight: number;
  #nullBytes: readonly number[] = [];
  #firstNullByte = -1;

  constructor(type: TypeInformation) {
    const core = coreOf(type) as DataType;
    const isOption = core.shape.layout === "OPTION";
    // An OPTION's own slot sees to the wrappers inside it.
    const outer = isOption ? outsideOption(type) : type;
    this.#validated = findWrapper(outer, "VALIDATED") !== undefined;
    // A validator, even around a union, gives no fixed list of fields.
    this.core = this.#validated ? Types.GENERIC as DataType : core;
    this.#type = type;
    this.#nullIsValue = isOption && !this.#validated;
    this.#nullable = this.#validated || admitsNull(type);
    this.#optional = optionalOf(type) !== undefined;
    this.#refine = refinerOf(outer);
    this.isRefined = this.#refine !== undefined;
    // A POJO is weighed once its class is known.
    this.#weight = this.core.shape.kind === "POJO" ? 0 : weightOf(this.core);
  }

  use(serializer: Serializer): void {
    this.serializer = serializer;
    this.#nullBytes = serializer.nullBytes ?? [];
    this.#firstNullByte = this.#nullBytes[0] ?? -1;
  }

  read(input: Input, nullFlag?: NullFlag): unknown {
    if (!this.opens(input, nullFlag)) return this.forNull();
    return this.isRefined ? this.#refined(this.serializer.read(input)) : this.serializer.read(input);
  }

  /** Whether a value comes next, which is then charged. A null is passed. */
  opens(input: Input, nullFlag?: NullFlag): boolean {
    if (nullFlag !== undefined && input.flag() === nullFlag) return false;
    if (input.bytes[input.at] === this.#firstNullByte && input.skip(this.#nullBytes)) return false;
    if (this.#weight > 0) charge(this.#weight);
    return true;
  }

  /** What a null in the bytes stands for. */
  forNull(): unknown {
    if (this.#nullable) return this.isRefined ? this.#refined(null) : null;
    if (this.#optional) return this.#absent();
    throw misfit(this.#type, null, "use Types.NULLABLE to allow it");
  }

  write(output: Output, given: unknown, nullFlag?: NullFlag): void {
    const value = this.#settle(given);
    if (nullFlag !== undefined) {
      const isNull = value === null && !this.#nullIsValue;
      output.byte(isNull === nullFlag ? 1 : 0);
      if (isNull) return;
    }
    if (value !== null) return this.serializer.write(output, value);
    if (this.#firstNullByte >= 0) return output.raw(this.#nullBytes);
    throw misfit(this.core, given, "Flink has no bytes for a null of this type in this place");
  }

  /** Whether a container that flags nulls writes only its flag for this value. */
  isFlaggedNull(value: unknown): boolean {
    return this.#settle(value) === null && !this.#nullIsValue;
  }

  #refined(value: unknown): unknown {
    const refined = value === undefined && this.#optional ? this.#absent() : this.#refine!(value);
    if (refined instanceof Mismatch) throw refined;
    return refined;
  }

  /** The value to write: an absent one is its default, or else null. A validator may tell those two apart. */
  #settle(value: unknown): unknown {
    if ((value !== null && value !== undefined) || this.#validated) return value;
    if (value === null && this.#nullable) return null;
    if (value === undefined && this.#optional) return this.#absent() ?? null;
    throw new Mismatch(String(this.#type), value === null ? "null" : "nothing");
  }

  #absent(): unknown {
    return absentValue(fieldOf("", this.#type));
  }
}

/** The wrappers around an OPTION, with nothing of note inside them. */
function outsideOption({ shape }: TypeInformation): TypeInformation {
  return shape.layout ? Types.GENERIC : new TypeInformation(mapParts(shape, outsideOption));
}
