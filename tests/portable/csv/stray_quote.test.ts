import { assertEquals } from "@std/assert";
import { CsvDeserializationSchema, Types } from "../../../mod.ts";
import { hex, readAnyCut } from "../../support/streams.ts";

Deno.test("a bad byte after a stray quote is quoted alike however the input is cut", async () => {
  const schema = new CsvDeserializationSchema(Types.POJO({ id: Types.INT }));
  const { records, error } = await readAnyCut(hex("2222ff220ac3a9"), schema);
  assertEquals([records, error?.line], [[], 1]);
});
