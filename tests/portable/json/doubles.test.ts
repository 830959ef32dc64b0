// The kernel rounds long decimals by its own arithmetic. `Number` is the reference.
import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { CsvDeserializationSchema, decode, Types } from "../../../mod.ts";
import { JsonDecoder } from "../../../src/formats/json/decoder.ts";
import { formatDecimal } from "../../../src/text/numbers.ts";
import { bytes } from "../../support/streams.ts";
import { decodeBoth } from "./decoding.ts";

const json = new JsonDecoder(Types.LIST(Types.DOUBLE));
const csv = new CsvDeserializationSchema(Types.POJO({ n: Types.INT, x: Types.DOUBLE }));

/** Each double is `mantissa / 2^shift`, from about 1e-8 to 1e15. */
const doubles = await fc.sample(
  fc.noBias(
    fc.tuple(
      fc.bigInt(2n ** 52n, 2n ** 53n - 1n),
      fc.integer({ min: 1, max: 80 }),
      fc.integer({ min: 16, max: 36 }),
    ),
  ),
  { seed: 1, numRuns: 3000 },
);

const texts = doubles.flatMap(([mantissa, shift, length]) => {
  const value = Number(mantissa) / 2 ** shift;
  // The exact point halfway to the next double, and its neighbours among the decimals of that length.
  const halfway = (2n * mantissa + 1n) * 5n ** BigInt(shift + 1);
  const dropped = Math.min(Math.max(String(halfway).length - length, 0), shift);
  const near = [-1n, 0n, 1n].map((step) =>
    formatDecimal(halfway / 10n ** BigInt(dropped) + step, shift + 1 - dropped)
  );
  return [`${value}`, `${-value}`, value.toExponential(), value.toPrecision(length), ...near];
});

Deno.test("JSON gives the nearest double for long decimals, even beside a halfway point", () => {
  for (const text of texts) assertEquals(decodeBoth(json, `[${text}]`).value, [Number(text)], text);
});

Deno.test("CSV gives the nearest double for long decimals, even beside a halfway point", async () => {
  for (const [delimiter, quote, mark] of [[",", "", "."], [";", "", ","], [",", '"', ","]]) {
    const rows = ["0.5", ...texts].map((text) => `1${delimiter}${quote}${text.replace(".", mark)}${quote}\n`);
    const [, ...records] = await Array.fromAsync(decode(bytes(`n${delimiter}x\n${rows.join("")}`), csv));
    assertEquals(records.map(({ x }) => x), texts.map(Number), rows[0]);
  }
});
