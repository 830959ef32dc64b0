// What the TypeScript compiler really says of a mistake.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const pathOf = (name: string) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

/** The compiler's message for each line of code, which is empty if the line compiles. */
function messagesFor(lines: string[], lib: string, imports = ""): string[] {
  const folder = mkdtempSync(join(tmpdir(), "decant-"));
  try {
    const preamble = `import { Types } from ${JSON.stringify(pathOf("src/types/types.ts"))}; ${imports}`;
    writeFileSync(join(folder, "main.mts"), [preamble, ...lines].join("\n"));
    const flags =
      `--noEmit --strict --pretty false --allowImportingTsExtensions --module preserve --lib ${lib},dom`;
    const command = [
      "run",
      "-A",
      "--no-config",
      pathOf("node_modules/typescript/bin/tsc"),
      ...flags.split(" "),
      "main.mts",
    ];
    const { stdout } = spawnSync(Deno.execPath(), command, { cwd: folder, encoding: "utf8" });
    const errors = stdout.split(/\n(?! )/);
    return lines.map((_, i) => errors.filter((error) => error.startsWith(`main.mts(${i + 2},`)).join("\n"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

Deno.test("a mistake inside POJO names the field", () => {
  const mistakes = [
    'Types.POJO({ id: Types.INT, wrong: "string" });',
    "Types.POJO({ id: Types.INT, wrong: String });",
    'Types.POJO({ wrong: Types.LIST }, { rest: "keep" });',
    "Types.POJO({ wrong: { id: Types.INT } });",
    "Types.POJO({ wrong: [Types.INT] });",
    "Types.POJO({ outer: Types.POJO({ wrong: undefined }) });",
    "const fields = { id: Types.INT, wrong: 1 }; Types.POJO(fields);",
    "Types.POJO(class { wrong = 0 }, { wrong: Types.STRING });",
    "Types.POJO(class { id = 0 }, { id: Types.INT, wrong: Types.INT });",
    "Types.CASE_CLASS(class { constructor(public wrong: number) {} }, { wrong: Types.LONG });",
    "Types.ROW_NAMED({ wrong: 1 });",
  ];
  const [sound, ...messages] = messagesFor(["Types.POJO({ id: Types.INT });", ...mistakes], "esnext");
  assertEquals(sound, "");
  for (const message of messages) {
    assertStringIncludes(message, '<"wrong"');
    assertEquals(message.includes("overload"), false, message);
  }
});

Deno.test("without the lib for Temporal, a time is not any, and its error says what is missing", () => {
  const lines = ['Types.INSTANT["~standard"].types!.output.epochNanoseconds;'];
  assertEquals(messagesFor(lines, "es2024,esnext.temporal"), [""]);
  assertStringIncludes(messagesFor(lines, "es2024")[0], "NeedsLibEsnextTemporal");
});

Deno.test("a wrong record for streamRecords names the field", () => {
  const imports = `import { streamRecords } from ${JSON.stringify(pathOf("adapters/hono/stream_records.ts"))};
    const [c, type, bad] = [null as never, Types.POJO({ wrong: Types.INT }), [{ wrong: "1" }]];`.replace(
    "\n",
    "",
  );
  const sources = ["bad", "[{}]", "new Set(bad)", "async function* () { yield* bad; }", "async () => bad"];
  const lines = ["[{ wrong: 1 }]", ...sources].map((source) => `streamRecords(c, ${source}, type);`);
  const [sound, ...messages] = messagesFor(lines, "esnext", imports);
  assertEquals(sound, "");
  for (const message of messages) assertStringIncludes(message.toLowerCase(), "property 'wrong'");
});
