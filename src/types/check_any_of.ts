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

/** A POJO takes any object, and would empty a date or a map that a later option is there for. */
function wouldEmpty(option: TypeInformation, value: unknown): boolean {
  if (unwrap(option).shape.kind !== "POJO" || Object(value) !== value) return false;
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
  // One small function, since it is on the stack at each level of a deep value.
  return function check(value, depth) {
    const outer = tried;
    const results = Object(value) === value ? resultsOf(check) : undefined;
    let checked = results?.get(value);
    try {
      const mismatches: Mismatch[] = [];
      for (let i = 0; checked === undefined && i < options.length; i++) {
        checked = wouldEmpty(options[i], value) ? wrong(value) : checkOf(options[i])(value, depth);
        if (!(checked instanceof Mismatch)) {
          if (Object(checked) === checked) chosen.get(options)!.set(checked as object, options[i]);
          break;
        }
        const isLast = mismatches.push(checked) === options.length;
        checked = isLast ? bestMismatch(mismatches, wrong.bind(null, value)) : undefined;
      }
    } finally {
      tried = outer;
    }
    results?.set(value, checked);
    return checked instanceof Mismatch ? checked.copy() : checked;
  };
}

function resultsOf(check: Check): Map<unknown, unknown> {
  tried ??= new Map();
  if (!tried.has(check)) tried.set(check, new Map());
  return tried.get(check)!;
}

/** The option that a checked object came from. */
export function chosenOption({ options }: AnyOfShape, checked: unknown): TypeInformation | undefined {
  return chosen.get(options)?.get(checked as object);
}
