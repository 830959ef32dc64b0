import { absentValue } from "../../types/check.ts";
import { optionalOf } from "../../types/composite.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { admitsNull } from "../../types/shape.ts";
import { coreOf, type TypeInformation } from "../../types/type_information.ts";
import { fieldOf } from "../../types/fields.ts";
import { misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";

/** Which value means null, in the flag that a container puts before an element. */
export type NullFlag = boolean;
export const NULL_IF_SET: NullFlag = true;
export const NULL_IF_CLEAR: NullFlag = false;

/** The bytes of a type's values, null aside. Each value takes at least one byte. */
export interface Layout {
  read(input: Input): unknown;
  /** Throws a {@link Mismatch} if the value is not of the type. */
  write(output: Output, value: unknown): void;
  /** How null is written, if it can be without a flag from the container. */
  readonly nullBytes?: readonly number[];
}

/**
 * A place for a value of one type: a field, an element or the whole message. It settles all that concerns
 * null. In Flink's bytes that is the container's and the layout's affair, and here the type's.
 *
 * Flags are parameters, and not layouts that wrap others, so that `MAX_DEPTH` levels fit on the stack.
 */
export class Slot {
  readonly core: TypeInformation;
  readonly #type: TypeInformation;
  readonly #nullable: boolean;
  readonly #optional: boolean;
  /** Scala's `None` is an object, so a container does not flag it as null. */
  readonly #nullIsValue: boolean;
  #layout!: Layout;
  #nullBytes: readonly number[] = [];
  #firstNullByte = -1;

  constructor(type: TypeInformation) {
    this.core = coreOf(type);
    this.#type = type;
    this.#nullable = admitsNull(type);
    this.#optional = optionalOf(type) !== undefined;
    this.#nullIsValue = this.core.shape.layout === "OPTION";
  }

  /** The layout comes second, since that of a recursive type needs this slot. */
  lay(layout: Layout): void {
    this.#layout = layout;
    this.#nullBytes = layout.nullBytes ?? [];
    this.#firstNullByte = this.#nullBytes[0] ?? -1;
  }

  read(input: Input, nullFlag?: NullFlag): unknown {
    if (nullFlag !== undefined && input.flag() === nullFlag) return this.forNull();
    if (input.bytes[input.at] === this.#firstNullByte && input.skip(this.#nullBytes)) return this.forNull();
    return this.#layout.read(input);
  }

  /** What a null in the bytes stands for. */
  forNull(): unknown {
    if (this.#nullable) return null;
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
    if (value !== null) return this.#layout.write(output, value);
    if (this.#firstNullByte >= 0) return output.raw(this.#nullBytes);
    throw misfit(this.core, given, "Flink has no bytes for a null of this type in this place");
  }

  /** Whether a container that flags nulls writes only its flag for this value. */
  isFlaggedNull(value: unknown): boolean {
    return this.#settle(value) === null && !this.#nullIsValue;
  }

  /** The value to write: an absent one is its default, or else null. */
  #settle(value: unknown): unknown {
    if (value !== null && value !== undefined) return value;
    if (value === null && this.#nullable) return null;
    if (value === undefined && this.#optional) return this.#absent() ?? null;
    throw new Mismatch(String(this.#type), value === null ? "null" : "nothing");
  }

  #absent(): unknown {
    return absentValue(fieldOf("", this.#type));
  }
}
