// The few functions of `@std/assert` that the tests use, with its signatures. See docs/contributing.md.
import strict from "node:assert/strict";

type ErrorClass<E extends Error> = abstract new (...args: never[]) => E;

export function assert(condition: unknown, message = "Expected a truthy value"): asserts condition {
  strict.ok(condition, message);
}

export function assertEquals<T>(actual: T, expected: T, message?: string): void {
  try {
    strict.deepEqual(comparable(actual), comparable(expected));
  } catch (error) {
    if (message) (error as Error).message = `${message}: ${(error as Error).message}`;
    throw error;
  }
}

/** Node's comparison cannot see inside a Temporal value, and would take any two for equal. */
function comparable(value: unknown, seen = new Map<unknown, unknown>()): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (seen.has(value)) return seen.get(value);
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag.startsWith("Temporal.")) return { [tag]: String(value) };
  if (!/^(Object|Array|Map|Set)$/.test(tag)) return value;
  if (value instanceof Map || value instanceof Set) {
    const copy = value instanceof Map ? new Map() : new Set();
    seen.set(value, copy);
    for (const [key, item] of value.entries()) {
      if (copy instanceof Map) copy.set(comparable(key, seen), comparable(item, seen));
      else copy.add(comparable(item, seen));
    }
    return copy;
  }
  const copy = Array.isArray(value) ? new Array(value.length) : Object.create(Object.getPrototypeOf(value));
  seen.set(value, copy);
  for (const [key, item] of Object.entries(value)) {
    Object.defineProperty(copy, key, { value: comparable(item, seen), enumerable: true });
  }
  return copy;
}

export function assertStrictEquals<T>(actual: unknown, expected: T, message?: string): asserts actual is T {
  assert(Object.is(actual, expected), message ?? `Expected ${actual} to be the very value ${expected}`);
}

export function assertInstanceOf<T>(
  actual: unknown,
  Class: abstract new (...args: never[]) => T,
  message?: string,
): asserts actual is T {
  assert(actual instanceof Class, message ?? `Expected an instance of ${Class.name}, got ${actual}`);
}

export function assertMatch(actual: string, expected: RegExp, message?: string): void {
  assert(expected.test(actual), message ?? `Expected "${actual}" to match ${expected}`);
}

export function assertStringIncludes(actual: string, expected: string, message?: string): void {
  assert(actual.includes(expected), message ?? `Expected "${actual}" to include "${expected}"`);
}

export function assertThrows<E extends Error>(
  run: () => unknown,
  Class?: ErrorClass<E>,
  includes?: string,
): E {
  try {
    run();
  } catch (error) {
    return checked(error, Class, includes);
  }
  strict.fail("Expected the function to throw");
}

export async function assertRejects<E extends Error>(
  run: () => PromiseLike<unknown>,
  Class?: ErrorClass<E>,
  includes?: string,
): Promise<E> {
  const outcome = await run().then(() => undefined, (error) => ({ error }));
  return outcome ? checked(outcome.error, Class, includes) : strict.fail("Expected the promise to reject");
}

function checked<E extends Error>(error: unknown, Class?: ErrorClass<E>, includes?: string): E {
  if (Class) assertInstanceOf(error, Class);
  if (includes) assertStringIncludes((error as E).message, includes);
  return error as E;
}
