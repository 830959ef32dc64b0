// The kernel reads integers and escapes several bytes a step, so each is tried at every length and place.
import { assertEquals, assertThrows } from "@std/assert";
import { DeserializationError, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { bytes } from "../../support/streams.ts";

const { INT, LIST, LONG, STRING } = Types;
const longs = new JsonDeserializationSchema(LIST(LONG));
const strings = new JsonDeserializationSchema(LIST(STRING));

Deno.test("integers of every length are exact", () => {
  for (let length = 1; length <= 19; length++) {
    const texts = ["1234567890123456789", "9000000000000000009", "1000000000000000000"]
      .flatMap((digits) => ["", "-"].map((sign) => sign + digits.slice(0, length)));
    assertEquals(longs.deserialize(bytes(`[${texts}]`)), texts.map(BigInt));
  }
});

Deno.test("an integer that is too large, or has a zero in front or a fraction, is refused at every length", () => {
  const ints = new JsonDeserializationSchema(LIST(INT));
  assertThrows(() => ints.deserialize(bytes("[2147483648]")), DeserializationError);
  for (const text of ["9223372036854775808", "18446744073709551617", "1".repeat(24), "1".repeat(25)]) {
    assertThrows(() => longs.deserialize(bytes(`[${text}]`)), DeserializationError);
  }
  for (let length = 1; length <= 19; length++) {
    const ones = "1".repeat(length);
    for (const text of [`0${ones}`, `-0${ones}`, `${ones}.5`, `${ones}e-1`, `${ones}:`]) {
      assertThrows(() => longs.deserialize(bytes(`[${text}]`)), DeserializationError, "", text);
    }
  }
});

Deno.test("two escapes are read at any distance from each other", () => {
  const escapes = String.raw`\n \" \\ \/ \u0041 \u0000 \u0022 \u00e9 \\\\\" \ud83d\ude00 é`.split(" ");
  for (let gap = 0; gap <= 34; gap++) {
    const texts = escapes.flatMap((first) =>
      escapes.map((second) => `"${"x".repeat(gap % 3)}${first}${"abcdefg".repeat(5).slice(0, gap)}${second}"`)
    );
    assertEquals(strings.deserialize(bytes(`[${texts}]`)), JSON.parse(`[${texts}]`));
  }
});

Deno.test("a fault after an escape is found at any distance from it", () => {
  for (let gap = 0; gap <= 34; gap++) {
    for (const end of ['\t"]', '\\x"]', '\\u12"]', "\\", "\\u00", "", '\\"]']) {
      assertThrows(() => strings.deserialize(bytes(`["\\n${"x".repeat(gap)}${end}`)), DeserializationError);
    }
  }
});
