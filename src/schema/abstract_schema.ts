import { draftErrors } from "../errors.ts";
import type { MessageContext } from "../errors.ts";
import { checkerOf } from "../types/check.ts";
import { orThrow } from "../types/mismatch.ts";
import { TypeInformation } from "../types/type_information.ts";
import type { TypeLike } from "../types/type_like.ts";
import { validatorOf } from "../types/wrappers.ts";
import type { DeserializationSchema } from "./deserialization_schema.ts";
import { recordTypeOf } from "./record_type.ts";
import { refuseToWait, valueOf } from "../validators/result.ts";

/** A schema with only `deserialize` left to write. */
export abstract class AbstractDeserializationSchema<T> implements DeserializationSchema<T> {
  readonly #type: TypeInformation<T>;

  /**
   * Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. With none, `T` comes from the `extends`
   * clause and the produced type is `GENERIC`, since TypeScript erases `T`.
   */
  constructor(type?: TypeLike<T>) {
    this.#type = type === undefined ? new TypeInformation({ kind: "GENERIC" }) : recordTypeOf(type);
  }

  /** Returns the message's record, or null if there is nothing to emit. */
  abstract deserialize(message: Uint8Array, context?: MessageContext): T | null;

  /** False, until a subclass says otherwise. */
  isEndOfStream(_nextElement: T): boolean {
    return false;
  }

  /** The type of the records. */
  getProducedType(): TypeInformation<T> {
    return this.#type;
  }

  /** Returns `value` as a record of the type, or throws an `invalid` error that names the field. */
  protected check(value: unknown): T {
    const drafting = draftErrors(false);
    try {
      if (!validatorOf(this.#type)) return orThrow(checkerOf(this.#type)(value, 0)) as T;
      const result = this.#type["~standard"].validate(value);
      return "then" in result ? refuseToWait(result) : valueOf(result);
    } finally {
      draftErrors(drafting);
    }
  }
}
