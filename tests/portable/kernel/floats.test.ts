import { assert, assertEquals, assertThrows } from "@std/assert";
import { DeserializationError, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { MESSAGES, RAW } from "../../../src/kernel/layout.ts";
import { words } from "../../../src/kernel/memory.ts";
import { Random } from "../../fuzz/random.ts";
import { HAS_KERNEL } from "../../support/kernel.ts";
import { bytes } from "../../support/streams.ts";

const floats = new JsonDeserializationSchema(Types.LIST(Types.DOUBLE));
const random = new Random(1);
const digits = (count: number) =>
  Array.from({ length: count }, (_, i) => i ? random.below(10) : 1 + random.below(9)).join("");

/** Checks each bit for bit. Returns the share of them that the kernel rounded by itself. */
function check(spell: () => string, count = 20_000): number {
  const texts = Array.from({ length: count }, spell);
  const read = floats.deserialize(bytes(`[${texts}]`))!;
  JSON.parse(`[${texts}]`).forEach((value: number, i: number) => assert(Object.is(read[i], value), texts[i]));
  if (!HAS_KERNEL) return 1;
  assertEquals(words[MESSAGES / 4 + 1], count);
  let own = 0;
  for (let i = 0, at = words[MESSAGES / 4]; i < count; i++, at = words[at + 2]) own += +(words[at + 1] < RAW);
  return own / count;
}

Deno.test("computed floats equal JSON.parse's, and nearly all come from the kernel", () => {
  assert(check(() => `${(random.below(2 ** 32) / 4294967291 - 0.5) * 10 ** (random.below(50) - 32)}`) > 0.99);
});

Deno.test("so do any 1 to 19 digits, with the point anywhere and any exponent in the kernel's table", () => {
  const share = check(() => {
    const all = digits(1 + random.below(19));
    const point = 1 + random.below(all.length);
    return `${all.slice(0, point)}${point < all.length ? "." : ""}${all.slice(point)}e${
      random.below(110) - 45
    }`;
  });
  assert(share > 0.99, `${share}`);
});

Deno.test("so do 14 to 19 digits with no exponent, and with any sign, spacing and zeros in front", () => {
  const share = check(() => {
    const all = digits(14 + random.below(6));
    const point = random.below(10);
    const whole = point ? `${all.slice(0, point)}.` : `0.${"0".repeat(random.below(4))}`;
    return `${random.pick(["", "-", " ", " -"])}${whole}${all.slice(point)}${random.pick(["", "", " "])}`;
  });
  assert(share > 0.99, `${share}`);
});

Deno.test("so do numbers at and beside a point halfway between two doubles", () => {
  check(() => {
    const double = random.below(2 ** 32) / 4294967291 + 1;
    const halfway = (BigInt(double * 2 ** 53) + 1n) * 10n ** 18n >> 53n;
    return `${halfway + BigInt(random.below(3) - 1)}`.replace(/^\d/, "$&.");
  });
  check(() => {
    const halfway = 2n ** 53n + 2n * BigInt(random.below(2 ** 32)) * BigInt(random.below(2 ** 20)) + 1n;
    const shift = random.below(5);
    return `${halfway * 5n ** BigInt(shift) + BigInt(random.below(3) - 1)}e-${shift}`;
  });
});

Deno.test("so do zeros, and numbers with too many digits or too large an exponent for the kernel", () => {
  check(
    () => `${random.pick(["", "-"])}0.${"0".repeat(1 + random.below(70))}${digits(random.below(22))}`,
    5000,
  );
  check(() => `${digits(1 + random.below(25))}E${random.pick(["-", "+", ""])}${random.below(280)}`, 5000);
  check(
    () =>
      random.pick([
        "0",
        "-0",
        "-0.0",
        "0e99",
        "-0e-99",
        "-0.0000000000000000",
        "5e-324",
        "1.7976931348623157e308",
      ]),
    100,
  );
});

Deno.test("a long float that is misspelled is refused, wherever it stands in its list", () => {
  const long = "1234567890123456";
  const texts = [
    `.${long}`,
    `01.${long}`,
    `-.${long}`,
    `1.${long}.5`,
    `1.${long}e`,
    `1..${long}`,
    `${long}.`,
    "",
  ];
  for (const text of texts) {
    for (const list of [`[${text},0.${long}]`, `[0.${long},${text}]`, `[0.${long} ${text}1]`]) {
      assertThrows(() => floats.deserialize(bytes(list)), DeserializationError, "", list);
    }
  }
});

Deno.test("a list of floats goes on after an element that is no usual float", () => {
  const mixed = new JsonDeserializationSchema(Types.LIST(Types.GENERIC));
  const others = ["null", '"text"', "[0.5,1.5]", '{"a":1.5}', "1e300", `0.${"1".repeat(40)}`];
  for (const other of others) {
    const list = `[${other},0.5,0.1234567890123456,${other},${other},2.5,${other}]`;
    assertEquals(mixed.deserialize(bytes(list)), JSON.parse(list));
  }
});
