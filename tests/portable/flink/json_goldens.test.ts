import { assert, assertEquals } from "@std/assert";
import {
  DeserializationError,
  type ErrorCode,
  Framing,
  JsonDeserializationSchema,
  Row,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { JSON_CASES, type Notation, typeFrom, valueFrom } from "../../fixtures/flink/goldens.ts";
import { bytes, read } from "../../support/streams.ts";

/** The records, or the code of the error. */
type Outcome = unknown[] | ErrorCode;

const event = (fields: object) => [{ count: null, id: 0, name: null, ...fields }];
const row = (v: unknown) => [Row.named({ v })];
const noon = new Temporal.PlainDateTime(2024, 2, 29, 12, 34, 56);

/** Where Flink loses or alters data without an error, the outcome here is an error or the exact value. */
const SILENT_IN_FLINK: Record<string, Outcome> = {
  "pojo/missing-fields": "invalid",
  "pojo/null-fields": "invalid",
  "pojo/empty-string-for-number": "invalid",
  "pojo/1.9-for-int": "invalid",
  "pojo/float-notation-long": event({ count: 9007199254740993n }),
  "pojo/trailing-garbage": "malformed",
  "pojo/two-documents": "malformed",
  "pojo/byte-200": "invalid",
  "pojo/float-overflow": "invalid",
  "pojo/boolean-number": "invalid",
  "pojo/enum-ordinal": "invalid",
  "pojo/epoch-number": "invalid",
  "row/null-in-not-null": "invalid",
  "row/text-for-int-ignored": "invalid",
  "row/long-2^63-float-notation": "invalid",
  "row/int-overflow-ignored": "invalid",
  "row/1.9-for-int": "invalid",
  "row/float-notation-long": row(9007199254740993n),
  "row/float-overflow": "invalid",
  "row/boolean-yes": "invalid",
  "row/boolean-1": "invalid",
  "row/number-for-string": "invalid",
  "row/decimal-rounded": "invalid",
  "row/decimal-overflow": "invalid",
  "row/number-for-bytes": "invalid",
  "row/time-fraction": row(Temporal.PlainTime.from("12:34:56.789")),
  "row/timestamp-feb-30": "invalid",
  "row/bad-element-ignored": "invalid",
  "row/scalar-for-map": "invalid",
  "row/truncated-ignored": "malformed",
  "row/two-documents": "malformed",
  "row/trailing-garbage": "malformed",
  // The last of two equal keys wins, as in JSON.parse, and a STRING has no length to exceed.
  "pojo/duplicate-key": event({ id: 2 }),
  "row/duplicate-key": [Row.named({ id: 2, name: "a" })],
  "row/varchar-too-long": row("abcd"),
};

const DIFFERENCES: Record<string, Outcome> = {
  // Fields that the type does not name are ignored, and a blank message gives nothing, whatever the type.
  "pojo/unknown-field": event({ id: 1 }),
  "pojo/wrong-case": event({}),
  "pojo/empty-message": [],
  "pojo/null-message": [],
  // No JSON type passes for another. Only longs and decimals may come in quotes.
  "pojo/number-as-string": "invalid",
  "row/number-as-string": "invalid",
  "pojo/boolean-string": "invalid",
  "row/boolean-string": "invalid",
  "pojo/number-for-string": "invalid",
  "row/object-for-string": "invalid",
  // The unit of a number is never guessed, and nothing is null unless its type says so.
  "pojo/instant-fractional-seconds": "invalid",
  "pojo/top-level-null": "invalid",
  "row/top-level-null": "invalid",
  // An array of records is a matter of framing, and a raw line feed in a string is not JSON.
  "row/top-level-array": "invalid",
  "row/top-level-empty-array": "invalid",
  "row/raw-newline-in-string": "malformed",
  // A spelling that has one exact reading needs no option.
  "pojo/nan-bare": [{ b: 0, c: null, d: NaN, f: null, i: null, l: null, ok: null, s: 0 }],
  "pojo/base64-unpadded": [
    { big: null, color: null, dec: null, list: null, map: null, owner: null, raw: Uint8Array.of(1) },
  ],
  "pojo/timestamp-with-space": [{ at: null, day: null, legacy: null, stamp: noon, time: null }],
  "row/1.0-for-tinyint": row(1),
  "row/timestamp-sql-given-iso": row(noon),
  "row/timestamp-iso-given-sql": row(noon),
  "row/instant-iso-offset": row(Temporal.Instant.from("2024-02-29T10:34:56Z")),
  "row/int-map-key": [Row.named({ m: new Map([[1, 1]]) })],
};

/** These are about Flink's taking null or nothing for any field, so their types do not ask for that. */
const STRICTLY_TYPED = ["pojo/missing-fields", "pojo/null-fields", "row/null-in-not-null"];

/** The type that says what Flink assumes: a missing field is null, or 0 if it is a primitive. */
function typeOfCase({ name, type, options, primitiveFields }: Notation): TypeInformation {
  if (STRICTLY_TYPED.includes(name)) return typeFrom(type, (bare) => bare);
  if (options["fail-on-missing-field"]) return typeFrom(type);
  const lenient = (field: TypeInformation) => Types.OPTIONAL(Types.NULLABLE(field), null);
  if (!primitiveFields?.length) return typeFrom(type, lenient);
  return Types.POJO(Object.fromEntries(type.fields.map(([name, field]: Notation) => [
    name,
    primitiveFields.includes(name) ? Types.OPTIONAL(typeFrom(field), 0) : lenient(typeFrom(field, lenient)),
  ])));
}

// At module level, so that workerd generates the decoders too.
const cases = JSON_CASES.map((golden) => ({
  ...golden,
  schema: new JsonDeserializationSchema(typeOfCase(golden)),
}));

function outcomeHere({ schema, input }: Notation): Outcome {
  const records: unknown[] = [];
  try {
    schema.collect(input === null ? null : bytes(input), {
      collect: (record: unknown) => records.push(record),
    });
  } catch (error) {
    if (error instanceof DeserializationError) return error.code;
    throw error;
  }
  return records;
}

function outcomeInFlink({ type, outcome }: Notation): unknown[] | "error" {
  return outcome === "error" ? outcome : outcome.map((value: Notation) => valueFrom(type, value));
}

Deno.test("JSON gives what Flink gives, but for the listed cases", () => {
  for (const golden of cases.filter(({ name, silent }) => !silent && !(name in DIFFERENCES))) {
    const here = outcomeHere(golden);
    assertEquals(Array.isArray(here) ? here : "error", outcomeInFlink(golden), golden.name);
  }
});

Deno.test("JSON gives an error or the exact value where Flink is silently wrong", () => {
  const silent = cases.filter((golden) => golden.silent);
  assertEquals(
    Object.fromEntries(silent.map((golden) => [golden.name, outcomeHere(golden)])),
    SILENT_IN_FLINK,
  );
});

Deno.test("JSON differs from Flink in the listed ways", () => {
  for (const [name, expected] of Object.entries(DIFFERENCES)) {
    const golden = cases.find((each) => each.name === name);
    assertEquals(outcomeHere(golden), expected, name);
    assert(Array.isArray(expected) !== Array.isArray(golden.outcome), `${name} is no difference`);
  }
});

Deno.test("under Framing.json(), a top-level array gives Flink's rows", async () => {
  for (const name of ["row/top-level-array", "row/top-level-empty-array"]) {
    const golden = cases.find((each) => each.name === name);
    const { records, error } = await read([golden.input], golden.schema, { framing: Framing.json() });
    assertEquals([records, error], [outcomeInFlink(golden), undefined]);
  }
});
