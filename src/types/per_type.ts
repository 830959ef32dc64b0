// Builds a format's function for each type, once. Wrappers are settled here, so a format never sees one.
import { isWrapper } from "./kinds.ts";
import { Mismatch } from "./mismatch.ts";
import { refinementOf } from "./refinement.ts";
import type { DataType, WrapperShape } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";
import { innerOf } from "./wrappers.ts";

type Step<A, B, R> = (a: A, b: B) => R;

/** Gives a wrapper's function from that of the type inside it. */
export type Settle<A, B, R> = (inner: Step<A, B, R>, wrapper: WrapperShape) => Step<A, B, R>;

/**
 * For readers, which return a value or a {@link Mismatch}. Tests and validators then run on the value. Only a
 * format that needs more than that gives `settle`.
 */
export function perType<A, B, R = unknown>(
  build: (type: DataType) => Step<A, B, R>,
  settle: Settle<A, B, R> = refined as Settle<A, B, R>,
): (type: TypeInformation) => Step<A, B, R> {
  const built = new WeakMap<TypeInformation, Step<A, B, R>>();
  function make(type: TypeInformation): Step<A, B, R> {
    const { shape } = type;
    if (!isWrapper(shape)) return build(type as DataType);
    if (shape.kind !== "LAZY") return settle(get(shape.inner), shape);
    // A forwarder is known before its target is built, so a recursive type finds itself.
    let target: Step<A, B, R> | undefined;
    return settle((a, b) => (target ??= get(innerOf(shape)))(a, b), shape);
  }
  function get(type: TypeInformation): Step<A, B, R> {
    if (!built.has(type)) built.set(type, make(type));
    return built.get(type)!;
  }
  return get;
}

/** For writers, whose values have been through `checkToWrite`, so that wrappers have nothing left to do. */
export function perTypeToWrite<A, B, R>(
  build: (type: DataType) => Step<A, B, R>,
): (type: TypeInformation) => Step<A, B, R> {
  return perType(build, (inner) => inner);
}

/** `read`, and then the wrapper's test or validator. */
export function refined<A, B>(read: Step<A, B, unknown>, wrapper: WrapperShape): Step<A, B, unknown> {
  const refine = refinementOf(wrapper);
  if (!refine) return read;
  return (a, b) => {
    const value = read(a, b);
    return value instanceof Mismatch ? value : refine(value);
  };
}
