import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { Check } from "typebox/schema";
import * as v from "valibot";
import { z } from "zod";
import { JsonSerializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { exactly } from "../json/decoding.ts";
import { sampledTypes } from "../json/samples.ts";

const { DATE, INT, LIST, LONG, NAMED, OPTIONAL, POJO, STRING } = Types;
const input = (type: TypeInformation, target = "draft-2020-12") =>
  type["~standard"].jsonSchema.input({ target });
const validate = (type: TypeInformation, value: unknown) => Object(type["~standard"].validate(value));
const subjects = await sampledTypes(150);

/** `JSON.parse` could round it, or drop a zero that a decimal keeps. */
const hasLongNumber = (text: string) => /\d{16}|[\d.]{17}|\d[eE]|\.\d*0\b/.test(text);
/** JSON Schema's dates have years of four digits. */
const hasFarYear = (text: string) => /[+-]\d{6}-/.test(text);

Deno.test("validate makes the record from its JSON or from itself, and the schemas hold what is written", async () => {
  let checked = 0;
  for (const { type, samples } of subjects) {
    const { jsonSchema } = type["~standard"];
    const schemas = ["draft-2020-12", "draft-07"].map((target) => jsonSchema.output({ target }));
    for (const [text, value] of await fc.sample(samples, { seed: 1, numRuns: 8 })) {
      assertEquals(exactly(validate(type, value).value), exactly(value), `${type}`);
      if (hasLongNumber(text)) continue;
      assertEquals(validate(type, JSON.parse(text)), { value }, `${type}: ${text}`);
      const written = new TextDecoder().decode(new JsonSerializationSchema(type).serialize(value));
      if (hasFarYear(written)) continue;
      for (const schema of schemas) assert(Check(schema, JSON.parse(written)), `${type}: ${written}`);
      checked++;
    }
  }
  assert(checked > 500, `${checked}`);
});

Deno.test("what the input schema allows, validate takes", () => {
  const values = [
    ...[null, true, 0, 1, 2, 0.5, 2 ** 40, "", "1", "on", "ff", [], [1, 2], [[1, 2]], {}, { left: 1 }, {
      tag: 2,
    }],
    ...[{ tag: 1 }, { tag: "on" }, { 1: 1 }, { left: 1, right: 1 }],
  ].flatMap((value) => [value, { a: value }, [value]]);
  let allowed = 0;
  // A schema cannot say all that these ask of a value.
  for (
    const { type } of subjects.filter((each) =>
      !/CHECKED|DECIMAL|BYTES|EPOCH/.test(`${each.type}`) && !/LAZY/.test(`${each.type}`)
    )
  ) {
    const schema = input(type);
    for (const value of values.filter((each) => Check(schema, each))) {
      assertEquals(validate(type, value).issues, undefined, `${type}: ${JSON.stringify(value)}`);
      allowed++;
    }
  }
  assert(allowed > 500, `${allowed}`);
});

Deno.test("a POJO's schema goes by the names in the data, and only its output needs a field with a default", () => {
  const type = POJO({ userName: NAMED("user_name", STRING), tag: OPTIONAL(STRING, "a"), at: OPTIONAL(DATE) });
  assertEquals(input(type), {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    properties: {
      user_name: { type: "string" },
      tag: { type: "string", default: "a" },
      at: { type: "string", format: "date-time" },
    },
    required: ["user_name"],
  });
  assertEquals(type["~standard"].jsonSchema.output({ target: "draft-07" }).required, ["user_name", "tag"]);
  assertEquals(validate(type, {}).issues[0].path, ["user_name"]);
  assertEquals(validate(type, { userName: 1 }).issues[0].path, ["userName"]);
});

Deno.test("each target has its own spelling, and an unknown one is refused", () => {
  const pair = Types.TUPLE(STRING, Types.VOID);
  const items = [{ type: "string" }, { type: "null" }];
  assertEquals([input(pair).prefixItems, input(pair, "draft-07").items], [items, items]);
  assertEquals(input(pair, "openapi-3.0"), {
    type: "array",
    items: { anyOf: [{ type: "string" }, { type: "string", nullable: true, enum: [null] }] },
    minItems: 2,
    maxItems: 2,
  });
  assertThrows(() => input(pair, "constructor"), TypeError, "draft-07");
});

Deno.test("recursive types and validators keep their references", () => {
  const Chain: z.ZodType = z.object({ n: z.int(), next: z.lazy(() => Chain).optional() });
  const Tree: TypeInformation = POJO({ chain: Chain, kids: LIST(Types.LAZY(() => Tree)) });
  const tree = (n: unknown) => ({ chain: { n: 1 }, kids: [{ chain: { n: 1, next: { n } }, kids: [] }] });
  for (const target of ["draft-2020-12", "draft-07"]) {
    assertEquals([Check(input(Tree, target), tree(1)), Check(input(Tree, target), tree("1"))], [true, false]);
  }
});

Deno.test("a validator that has no JSON Schema is not passed off as taking anything", () => {
  assertThrows(() => input(POJO({ a: v.string() })), TypeError, "valibot");
});

Deno.test("validate runs a validator once, on its default too", () => {
  const type = POJO({ length: z.string().transform((text) => text.length).default(3) });
  assertEquals([validate(type, {}).value, validate(type, { length: "a" }).value], [{ length: 3 }, {
    length: 1,
  }]);
});

Deno.test("validate refuses a number that may have been rounded, and text for a short number", () => {
  assertEquals(validate(LONG, "9007199254740993"), { value: 9007199254740993n });
  assert(validate(LONG, 2 ** 53).issues[0].message.includes("quotes"));
  for (const type of [INT, Types.DOUBLE, Types.BOOLEAN, Types.LITERAL(1)]) assert(validate(type, "1").issues);
});

Deno.test("validate answers for a value that is too deep for the stack", async () => {
  let next: TypeInformation = Types.LAZY(() => Chain);
  for (let i = 0; i < 20; i++) next = Types.NULLABLE(next);
  const Chain: TypeInformation = Types.POJO({ next });
  const deep = JSON.parse('{"next":'.repeat(999) + "7" + "}".repeat(999));
  assertEquals((await Chain["~standard"].validate(deep)).issues?.length, 1);
});
