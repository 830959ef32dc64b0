import { isObject } from "../../types/check.ts";
import { cannotEnforce, constraintsOf, type Keywords, type Schema } from "./document.ts";
import { KEYWORDS, known, type Test } from "./keywords.ts";

/** These apply other schemas to the very same value. */
const IN_PLACE = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

/** Returns what gives the test of any part of one document. It throws a TypeError for what it cannot enforce. */
export function testerOf(resolve: (reference: unknown) => Schema): (schema: unknown) => Test {
  const tests = new Map<unknown, Test>();
  /** While a reference is followed, what each one found of each value, or nested choices would be exponential. */
  let found: Map<Test, Map<unknown, boolean>> | undefined;

  function testOf(schema: unknown): Test {
    if (typeof schema === "boolean") return () => schema;
    if (!isObject(schema)) throw cannotEnforce(`${JSON.stringify(schema)} is no schema`);
    if (!tests.has(schema)) {
      const parts: Test[] = [];
      // OpenAPI's generators put `nullable` beside a reference or a choice, which has no `type` for it to widen.
      const takesNull = schema.nullable === true && !schema.type;
      tests.set(schema, (value) => (takesNull && value === null) || parts.every((test) => test(value)));
      for (const name of constraintsOf(schema)) {
        parts.push(
          name === "$ref"
            ? follow(schema)
            : known(KEYWORDS, name, "keyword")(schema[name] as never, schema, testOf),
        );
      }
    }
    return tests.get(schema)!;
  }

  function follow(schema: Keywords): Test {
    demandProgress(schema, []);
    const test = testOf(resolve(schema.$ref));
    return (value) => {
      const outer = found;
      const results = (found ??= new Map()).get(test) ?? new Map();
      found.set(test, results);
      try {
        if (Object(value) !== value) return test(value);
        return results.get(value) ?? results.set(value, test(value)).get(value);
      } finally {
        found = outer;
      }
    };
  }

  function demandProgress(schema: unknown, outer: unknown[]): void {
    if (!isObject(schema)) return;
    if (outer.includes(schema)) throw cannotEnforce("a $ref leads back to itself");
    const inner = [schema.$ref && resolve(schema.$ref), ...IN_PLACE.flatMap((name) => schema[name])];
    for (const each of inner) demandProgress(each, [...outer, schema]);
  }

  return testOf;
}
