// Runs the format that docs/architecture.md writes.
import { assertEquals } from "@std/assert";
import { Types } from "../../mod.ts";
import { read } from "../support/streams.ts";

const page = await Deno.readTextFile(new URL("../../docs/architecture.md", import.meta.url));
const block = /^```ts\n(import \* as format.*?)^```$/ms.exec(page)![1];
const { PairsSchema } = await import(`data:text/typescript,${encodeURIComponent(block)}`);

Deno.test("the example format imports only ./format, and takes wrappers that it knows nothing of", async () => {
  assertEquals(Array.from(block.matchAll(/from "(.*)"/g), ([, name]) => name), ["@decant/streams/format"]);
  const Entry = Types.POJO({
    id: Types.NAMED("entry_id", Types.CHECKED(Types.LONG, (id) => id > 0, "an id")),
    level: Types.OPTIONAL(Types.ENUM(["info", "warn"]), "info"),
    user: Types.NULLABLE(Types.STRING),
  });
  const lines = "entry_id=9007199254740993 user= other=1\nentry_id=0 user=a\nuser=a\noops\n";
  const { records, rejected } = await read([lines], new PairsSchema(Entry), { setAside: true });
  const faults = rejected.map(({ line, code, path }) => [line, code, path]);
  assertEquals(records, [{ id: 9007199254740993n, level: "info", user: null }]);
  assertEquals(faults, [[2, "invalid", "$.entry_id"], [3, "invalid", "$.entry_id"], [
    4,
    "malformed",
    undefined,
  ]]);
});
