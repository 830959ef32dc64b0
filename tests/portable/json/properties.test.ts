import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { JsonSerializationSchema, Types } from "../../../mod.ts";
import { JsonDecoder } from "../../../src/formats/json/decoder.ts";
import { HAS_KERNEL } from "../../support/kernel.ts";
import { bytes, concat, hex } from "../../support/streams.ts";
import { decodeBoth, exactly } from "./decoding.ts";
import { sampledTypes } from "./samples.ts";

// At module level, where Workers let them generate code.
const subjects = (await sampledTypes(150)).map((each) => ({ ...each, decoder: new JsonDecoder(each.type) }));
const untyped = new JsonDecoder(Types.GENERIC);

const cases = fc.nat(subjects.length - 1).chain((n) =>
  subjects[n].samples.map(([text, value]) => ({
    ...subjects[n],
    text,
    value,
    toString: () => `${subjects[n].type}: ${text}`,
  }))
);

const PIECES = [
  ...'"\\,:[]{} \n\0-+.0159eEu',
  ...["", "null", "true", "false", '"a":', '"a":1,', ',"tag":"on"', '"x"', "[]", "{}", "99999999999", "é"],
  ...["ff", "c3", "eda080"].map(hex),
];
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...PIECES)), {
  minLength: 1,
  maxLength: 2,
});
/** What lies after the message in the buffer, and must not be read. */
const following = fc.constantFrom("", "1", '"}', "]", "}", "e", "l}", " ");

const damaged = fc.tuple(cases, edits, fc.option(fc.nat(), { freq: 2 })).map(([each, edits, cutAt]) => {
  let message = bytes(each.text);
  if (cutAt !== null && cutAt % 3 === 0) {
    return { ...each, message: message.subarray(0, cutAt % message.length) };
  }
  for (const [position, removed, piece] of edits) {
    const at = position % (message.length + 1);
    message = concat(message.subarray(0, at), piece, message.subarray(at + removed));
  }
  return { ...each, message };
});

function isJson(message: Uint8Array): boolean {
  try {
    JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(message));
    return true;
  } catch {
    return false;
  }
}

Deno.test("both decoders give each valid sample's value exactly, and the kernel reads most", async () => {
  let fast = 0;
  const property = fc.property(cases, following, ({ decoder, text, value }, following) => {
    const outcome = decodeBoth(decoder, text, following);
    assertEquals(outcome.error?.message ?? exactly(outcome.value), exactly(value));
    if (outcome.wasFast) fast++;
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
  // It leaves a whole message to the plain decoder where that has an escaped key, or is a map or a time.
  assert(HAS_KERNEL ? fast > 700 : fast < 200, `${fast}`);
});

Deno.test("on damaged input the decoders agree, and it is malformed just when JSON.parse says so", async () => {
  const seen = { valid: 0, invalid: 0, malformed: 0, too_large: 0 };
  const property = fc.property(damaged, following, ({ decoder, message }, following) => {
    for (const each of [decoder, untyped]) {
      const { value, error } = decodeBoth(each, message, following);
      const isBlank = value === undefined && !error;
      if (error?.code !== "too_large") assertEquals(isBlank || error?.code === "malformed", !isJson(message));
      if (each === decoder) seen[error?.code as "invalid" ?? "valid"]++;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
  assert(Math.min(seen.valid, seen.invalid, seen.malformed) > 100, JSON.stringify(seen));
});

Deno.test("what is written is one line of JSON, and reads back exactly", async () => {
  const property = fc.property(cases, ({ type, decoder, value }) => {
    const message = new JsonSerializationSchema(type).serialize(value);
    assert(isJson(message) && !message.includes(0x0a));
    const outcome = decodeBoth(decoder, message);
    assertEquals(outcome.error?.message ?? exactly(outcome.value), exactly(value));
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

const numberLists = [Types.INT, Types.LONG, Types.DOUBLE].map((type) =>
  new JsonDecoder(Types.LIST<unknown>(type))
);

Deno.test("every short string of a number's characters is malformed just when JSON.parse says so", () => {
  let spellings = [""];
  for (let length = 1; length <= 4; length++) {
    spellings = spellings.flatMap((start) => [..."01-+.e"].map((next) => start + next));
    for (const message of spellings.map((spelling) => bytes(`[${spelling}]`))) {
      for (const decoder of numberLists) {
        assertEquals(decodeBoth(decoder, message).error?.code === "malformed", !isJson(message));
      }
    }
  }
});
