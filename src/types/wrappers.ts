// What the wrappers around a type come to, in whatever order they stand. `NULLABLE` may be among them.
import { isWrapper } from "./kinds.ts";
import { type Refine, refinementOf } from "./refinement.ts";
import { Mismatch } from "./mismatch.ts";
import type { BareType, OptionalShape, Shape, WrapperShape } from "./shape.ts";
import type { StandardSchema } from "./standard_schema.ts";
import type { TypeInformation } from "./type_information.ts";

/** The type inside a wrapper. It resolves a `LAZY`. */
export function innerOf(shape: WrapperShape): TypeInformation {
  return shape.kind === "LAZY" ? shape.resolve() : shape.inner;
}

function beneath(shape: Shape): TypeInformation | undefined {
  return isWrapper(shape) ? innerOf(shape) : shape.kind === "NULLABLE" ? shape.inner : undefined;
}

/** The outermost shape of one of these kinds among the wrappers. Naming `LAZY` keeps it from being resolved. */
export function findWrapper<K extends WrapperShape["kind"] | "NULLABLE">(
  { shape }: TypeInformation,
  ...kinds: K[]
): Extract<Shape, { kind: K }> | undefined {
  if (kinds.includes(shape.kind as K)) return shape as Extract<Shape, { kind: K }>;
  const inner = beneath(shape);
  return inner && findWrapper(inner, ...kinds);
}

/** The type without its wrappers and `NULLABLE`. Whoever reads a value as this owes it {@link refinerOf}. */
export function unwrap(type: TypeInformation): BareType {
  const inner = beneath(type.shape);
  return inner ? unwrap(inner) : type as BareType;
}

/** Whether the data may hold null for it. */
export function admitsNull(type: TypeInformation): boolean {
  if (findWrapper(type, "NULLABLE")) return true;
  const { shape } = unwrap(type);
  if (shape.kind === "ANY_OF") return shape.options.some(admitsNull);
  return shape.kind === "VOID" || shape.kind === "GENERIC";
}

/** The `OPTIONAL` that lets a field be absent, if its type has one. */
export function optionalOf(type: TypeInformation): OptionalShape | undefined {
  return findWrapper(type, "OPTIONAL");
}

/**
 * What runs the tests and validators among the wrappers, if there are any, on a value that was read as
 * `unwrap(type)` or as null. It is user code: call it once a value, when its record is due.
 */
export function refinerOf({ shape }: TypeInformation): Refine | undefined {
  const inner = beneath(shape);
  const first = inner && refinerOf(inner);
  if (shape.kind === "NULLABLE") return first && ((value) => value === null ? null : first(value));
  const then = isWrapper(shape) ? refinementOf(shape) : undefined;
  if (!first || !then) return first ?? then;
  return (value) => (value = first(value)) instanceof Mismatch ? value : then(value);
}

/** The Standard Schema that a whole record's type stands for. A schema runs it itself, since it may wait. */
export function validatorOf<T>({ shape }: TypeInformation<T>): StandardSchema<T> | undefined {
  return shape.kind === "VALIDATED" && !shape.variant ? shape.validator as StandardSchema<T> : undefined;
}

/** What a whole record is decoded as, ahead of {@link validatorOf}. */
export function withoutValidator(type: TypeInformation): TypeInformation {
  return type.shape.kind === "VALIDATED" && !type.shape.variant ? type.shape.inner : type;
}
