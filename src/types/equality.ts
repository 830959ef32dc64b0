import type { Shape } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";

/**
 * Compares two types, with their defaults, part by part. A shape is plain data, so no kind needs a rule of its
 * own. A pair that is met again counts as equal, which is what ends the walk through a recursive type.
 */
export function sameStructure(type: TypeInformation, other: unknown): boolean {
  const met = new Map<unknown, Set<unknown>>();
  const isType = (value: unknown): value is TypeInformation => value instanceof type.constructor;

  function same(a: unknown, b: unknown): boolean {
    if (isType(a) && isType(b)) {
      const [x, y] = [shapeOf(a), shapeOf(b)];
      // A validator keeps its rules in closures, so only the same one is known to be equal.
      if (x.kind !== "VALIDATED" || y.kind !== "VALIDATED") return same(x, y);
      return x.validator === y.validator && same(x.variant, y.variant) && same(x.inner, y.inner);
    }
    if (Object.is(a, b) || met.get(a)?.has(b)) return true;
    if (!a || !b || typeof a !== "object" || Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) {
      return false;
    }
    met.set(a, (met.get(a) ?? new Set()).add(b));
    const [these, those] = [membersOf(a), membersOf(b)];
    return these.length === those.length && these.every((member, i) => same(member, those[i]));
  }
  return same(type, other);
}

function shapeOf({ shape }: TypeInformation): Shape {
  return shape.kind === "LAZY" ? shapeOf(shape.resolve()) : shape;
}

function membersOf(value: object): unknown[] {
  if (Symbol.iterator in value) return [...value as Iterable<unknown>];
  if ("toJSON" in value) return [JSON.stringify(value)];
  return Object.entries(value).filter(([, part]) => part !== undefined).sort(([a], [b]) => a < b ? -1 : 1)
    .flat();
}
