// The user's code in a type: the test of a `CHECKED`, and a Standard Schema.
import { isCallbackFault, runCallback } from "../callback_fault.ts";
import { DeserializationError, messageOf } from "../errors.ts";
import { Mismatch, show } from "./mismatch.ts";
import type { VariantScope, WrapperShape } from "./shape.ts";
import type { StandardIssue, StandardResult, StandardSchema } from "./standard_schema.ts";

/** Gives the value that a record holds for one that was read, or a {@link Mismatch}. */
export type Refine = (value: unknown) => unknown;

/** What one wrapper does to the value inside it, if anything. */
export function refinementOf(shape: WrapperShape): Refine | undefined {
  switch (shape.kind) {
    case "OPTIONAL":
    case "NAMED":
    case "LAZY":
      return;
    case "CHECKED":
      return within(shape.variant, (value) => {
        const passes = runCallback(shape.test, value);
        if (passes instanceof Promise) throw cannotWait(passes);
        if (!passes) return new Mismatch(shape.description, show(value));
        return shape.tidy ? shape.tidy(value) : value;
      });
    case "VALIDATED":
      return within(shape.variant, (value) => {
        const result = validateAtOnce(shape.validator, value);
        if ("then" in result) throw cannotWait(result);
        return result.issues ? mismatchOf(result.issues) : result.value;
      });
  }
}

/** Limits `refine` to one variant's values. They keep their tag, which a validator need not name. */
export function within(variant: VariantScope | undefined, refine: Refine): Refine {
  if (!variant) return refine;
  return (value) => {
    const tag = Object(value)[variant.tag];
    const made = variant.values.includes(tag) ? refine(value) : value;
    return made === value || made instanceof Mismatch ? made : { [variant.tag]: tag, ...made as object };
  };
}

/** The first issue. All of them are its cause. */
export function mismatchOf(issues: readonly StandardIssue[]): Mismatch {
  const [issue] = issues;
  if (issue instanceof Mismatch) return issue;
  const mismatch = Mismatch.saying(issue?.message, issues);
  for (const step of issue?.path ?? []) mismatch.path.push(Object(step).key ?? step);
  return mismatch;
}

/**
 * A validator's result, which is a promise only if it is asynchronous. What it throws, as a transform with
 * `JSON.parse` does on bad text, is an issue with the value.
 */
export function validateAtOnce<T>(
  validator: StandardSchema<T> & { safeParse?(value: unknown): unknown },
  value: unknown,
): StandardResult<T> | Promise<StandardResult<T>> {
  let pending;
  try {
    const result = validator["~standard"].validate(value);
    if (!("then" in result)) return result;
    (pending = result).then(undefined, () => {});
    // Zod also gives a promise for what its callbacks throw. This throws that, or says that it must wait.
    validator.safeParse?.(value);
    return pending;
  } catch (thrown) {
    // A ReferenceError, as for a missing `Temporal`, says nothing of the value.
    if (thrown instanceof DeserializationError || thrown instanceof ReferenceError) throw thrown;
    if (isCallbackFault(thrown)) throw thrown;
    const message = messageOf(thrown);
    if (pending && /synchronous parse/i.test(message)) return pending;
    return { issues: [Mismatch.saying(message, thrown)] };
  }
}

function cannotWait(pending: Promise<unknown>): DeserializationError {
  pending.then(undefined, () => {});
  return new DeserializationError("unsupported", "a test or validator inside a type is asynchronous");
}
