// The limit on nesting is the same, and has the same code, wherever the nesting lies.
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import { assertEquals, assertThrows } from "@std/assert";
import { DeserializationError, Types } from "../../../mod.ts";
import { MaxwellJsonDeserializationSchema } from "../../../adapters/cdc/mod.ts";
import { ProtobufDeserializationSchema } from "../../../adapters/protobuf/mod.ts";
import { bytes, hex } from "../../support/streams.ts";

const codeOf = (run: () => unknown) => assertThrows(run, DeserializationError).code;

Deno.test("protobuf groups that the type does not name", () => {
  const schema = new ProtobufDeserializationSchema(EmptySchema);
  const groups = (levels: number) => hex("7b".repeat(levels) + "7c".repeat(levels));
  assertEquals(schema.deserialize(groups(999))?.$unknown?.length, 1);
  assertEquals(codeOf(() => schema.deserialize(groups(1000))), "too_large");
  for (const broken of ["7b", "7b74", "7c"]) {
    assertEquals(codeOf(() => schema.deserialize(hex(broken))), "malformed");
  }
});

Deno.test("a change's column of JSON that comes as text", () => {
  const schema = new MaxwellJsonDeserializationSchema(Types.POJO({ doc: Types.POJO({}) }));
  const doc = `{"a":${"[".repeat(1000)}${"]".repeat(1000)}}`;
  assertEquals(
    codeOf(() => schema.deserialize(bytes(JSON.stringify({ type: "insert", data: { doc } })))),
    "too_large",
  );
});
