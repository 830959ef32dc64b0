import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { type DeserializationError, JsonDeserializationSchema } from "../../../mod.ts";
import { derivedType } from "../../../src/validators/derived_type.ts";
import { damaged, isSmall, LIBRARIES, plans } from "./generated.ts";

const junk = fc.oneof(fc.jsonValue({ maxDepth: 1 }).filter(isSmall), fc.constantFrom(undefined, "NaN", "7"));
const cases = plans(3).chain((plan) => {
  const broken = fc.tuple(plan.values, fc.array(fc.nat(), { maxLength: 4 }), junk).map((each) =>
    damaged(...each)
  );
  return fc.tuple(fc.constant(plan), fc.array(fc.oneof(plan.values, broken), { minLength: 8, maxLength: 8 }));
});

/** ArkType refuses some unions and intersections. */
function declared<T>(make: () => T): T {
  try {
    return make();
  } catch (error) {
    fc.pre((error as Error).name !== "ParseError");
    throw error;
  }
}

function decoded(schema: JsonDeserializationSchema<unknown>, text: string): object {
  const records: unknown[] = [];
  try {
    schema.collect(new TextEncoder().encode(text), { collect: (record) => records.push(record) });
    return { value: records[0] };
  } catch (error) {
    const { code, cause } = error as DeserializationError;
    assertEquals(code, "invalid", String(error));
    return { issue: (cause as { message: string }[])[0].message };
  }
}

for (const library of LIBRARIES) {
  Deno.test(`Decant gives what ${library} gives on JSON.parse, for good and damaged input`, async () => {
    const seen = { good: 0, bad: 0, skipping: 0 };
    await fc.assert(
      fc.property(cases, ([plan, values]) => {
        const validator = declared(plan[library]);
        const schema = new JsonDeserializationSchema(validator);
        if (String(derivedType(validator).type).includes("POJO")) seen.skipping++;
        for (const text of values.map((value) => JSON.stringify(value ?? null))) {
          const { value, issues } = validator["~standard"].validate(JSON.parse(text));
          assertEquals(decoded(schema, text), issues ? { issue: issues[0].message } : { value }, text);
          seen[issues ? "bad" : "good"]++;
        }
      }),
      { seed: 12, numRuns: 150, endOnFailure: true },
    );
    assert(
      seen.good > 300 && seen.bad > 200 && (seen.skipping > 10 || library === "arktype"),
      JSON.stringify(seen),
    );
  });
}
