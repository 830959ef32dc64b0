import { assert, assertEquals } from "@std/assert";
import { JsonDeserializationSchema, Row, type TypeInformation, Types } from "../../../mod.ts";
import { bytes } from "../../support/streams.ts";

const fromJson = <T>(type: TypeInformation<T>, json: unknown) =>
  new JsonDeserializationSchema(type).deserialize(bytes(JSON.stringify(json)))!;

Deno.test("a named row's fields go by name, even where one is called f0", () => {
  const { validate } = Types.ROW_NAMED({ f0: Types.INT, a: Types.INT, b: Types.INT })["~standard"];
  const value = Row.named({ f0: 0, a: 1, b: 2 });
  assertEquals(validate(Row.named({ f0: 0, b: 2, a: 1 })), { value });
  assertEquals(validate(Row.of(0, 1, 2)), { value });
});

Deno.test("records do not share the dates and bytes of a GENERIC default", () => {
  const fallback = [new Date(5), Uint8Array.of(1)];
  const type = Types.POJO({ extra: Types.OPTIONAL(Types.GENERIC, fallback) });
  const extra = fromJson(type, {}).extra as unknown[];
  assertEquals(extra, fallback);
  assert(extra.every((each, i) => each !== fallback[i]));
});
