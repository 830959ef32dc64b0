import type { Check, Checker } from "./check.ts";
import { bestMismatch } from "./choices.ts";
import { Mismatch } from "./mismatch.ts";
import { Row } from "./row.ts";
import type { AnyOfShape } from "./shape.ts";
import { Tuple } from "./tuple.ts";
import type { TypeInformation } from "./type_information.ts";
import { unwrap } from "./wrappers.ts";

/** While an `ANY_OF` is checked, what each one inside it made of each object, so that none is tried twice. */
let tried: Map<Check, Map<unknown, unknown>> | undefined;

/** The option that made each checked object, by the options of its `ANY_OF`. */
const chosen = /* @__PURE__ */ new WeakMap<object, WeakMap<object, TypeInformation>>();

function isBuiltIn(value: unknown): boolean {
  return value instanceof Row || value instanceof Tuple ||
    Object.prototype.toString.call(value) !== "[object Object]";
}

/** The check of the first option that fits. */
export function anyOfCheck(
  { options }: AnyOfShape,
  wrong: (value: unknown) => Mismatch,
  checkOf: Checker,
): Check {
  if (!chosen.has(options)) chosen.set(options, new WeakMap());
  function choose(value: unknown, depth: number): unknown {
    const mismatches = [];
    for (const option of options) {
      // A POJO takes any object, and would empty a date or a map that a later option is there for.
      const checked = isBuiltIn(value) && unwrap(option).shape.kind === "POJO"
        ? wrong(value)
        : checkOf(option)(value, depth);
      if (checked instanceof Mismatch) mismatches.push(checked);
      else {
        if (Object(checked) === checked) chosen.get(options)!.set(checked as object, option);
        return checked;
      }
    }
    return bestMismatch(mismatches, () => wrong(value));
  }
  return (value, depth) => {
    if (Object(value) !== value) return choose(value, depth);
    const outer = tried;
    const results = (tried ??= new Map()).get(choose) ?? new Map();
    tried.set(choose, results);
    try {
      if (!results.has(value)) results.set(value, choose(value, depth));
    } finally {
      tried = outer;
    }
    const checked = results.get(value);
    return checked instanceof Mismatch ? checked.copy() : checked;
  };
}

/** The option that a checked object came from. */
export function chosenOption({ options }: AnyOfShape, checked: unknown): TypeInformation | undefined {
  return chosen.get(options)?.get(checked as object);
}
