// The user's code in a type: the test of a `CHECKED`, and a Standard Schema. What it throws is the program's fault.
import { runCallback } from "../callback_fault.ts";
import { DeserializationError } from "../errors.ts";
import { Mismatch, show } from "./mismatch.ts";
import type { WrapperShape } from "./shape.ts";
import type { StandardSchema } from "./standard_schema.ts";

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
      return (value) =>
        settled(runCallback(shape.test, value)) ? value : new Mismatch(shape.description, show(value));
    case "VALIDATED":
      return shape.only?.(validatorRunner(shape.validator)) ?? validatorRunner(shape.validator);
  }
}

/** Returns what gives a validator's output, or its first issue as a mismatch. */
function validatorRunner({ "~standard": standard }: StandardSchema): Refine {
  const validate = (value: unknown) => standard.validate(value);
  return (value) => {
    const result = settled(runCallback(validate, value));
    if (!result.issues) return result.value;
    const [issue] = result.issues;
    const mismatch = Mismatch.saying(issue?.message);
    for (const step of issue?.path ?? []) mismatch.path.push(Object(step).key ?? step);
    return mismatch;
  };
}

/** A promise would pass for true. Zod also gives one for what its callbacks throw. */
function settled<T>(result: T | Promise<T>): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new DeserializationError(
    "unsupported",
    "a test or validator inside a type is asynchronous, or threw",
  );
}
