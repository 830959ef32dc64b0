// JsonDeserializationSchema in a stream: files as they are saved, errors as they are read, and validators.
import { assert, assertEquals, assertStrictEquals, assertStringIncludes, assertThrows } from "@std/assert";
import * as v from "valibot";
import { z } from "zod";
import { decode, DeserializationError, Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { bytes, concat, cut, drain, hex, read, readAnyCut, sleep, text } from "../../support/streams.ts";

const Item = Types.POJO({ n: Types.INT });
const items = new JsonDeserializationSchema(Item);
const TWO = [{ n: 1 }, { n: 2 }];

Deno.test("a BOM, CRLF, blank lines and a missing last newline change nothing", async () => {
  for (const start of ["", "\ufeff", "\n \n", "\ufeff\r\n"]) {
    for (const between of ["\n", "\r\n", " \r\n\t\r\n\n ", "\n\ufeff"]) {
      for (const end of ["", "\n", "\r\n\r\n", "\r", " "]) {
        for (const framing of [Framing.lines(), Framing.json()]) {
          const input = `${start}{"n":1}${between}{"n":2}${end}`;
          const { records, error } = await readAnyCut(input, items, { framing });
          assertEquals([records, error], [TWO, undefined], JSON.stringify(input));
        }
      }
    }
  }
});

Deno.test("a blank message gives nothing, and a BOM may open any message", async () => {
  for (const blank of ["", " \r\n", "\ufeff"]) assertEquals(items.deserialize(bytes(blank)), null);
  assertEquals(items.deserialize(bytes('\ufeff{"n":1}')), { n: 1 });
  const { records, error } = await read(["", '{"n":1}', "\n"], items, { framing: Framing.messages() });
  assertEquals([records, error], [[{ n: 1 }], undefined]);
});

Deno.test("a null reaches the reader only where the type allows one", async () => {
  const nullable = new JsonDeserializationSchema(Types.NULLABLE(Item));
  assertEquals((await read(['null\n{"n":1}'], nullable)).records, [null, { n: 1 }]);
  assertEquals((await read(["null"], items)).error?.code, "invalid");
});

Deno.test("JSON that is not a value a line gets a message that names the framing", async () => {
  const inputs = [
    JSON.stringify(TWO),
    JSON.stringify(TWO, null, 2),
    JSON.stringify(TWO[0], null, "\t").replaceAll("\n", "\r\n"),
    '[{"n":1},\n{"n":2}]\n',
    '{"n":1,\n "m":2}\n',
    '{"n":1}{"n":2}',
    '{"n":1} {"n":2}\n',
    '{"n":1}\r{"n":2}\r',
  ];
  for (const input of inputs) {
    assertStringIncludes(
      (await readAnyCut(input, items, { framing: Framing.lines() })).error!.message,
      "Framing.json()",
    );
    assertEquals((await read([input], items, { framing: Framing.json() })).error, undefined);
  }
});

Deno.test("that advice is not given where it would not help", async () => {
  for (const input of ['{"n":1,', '{"s":"a[0][1]",x}\n', '{"n":[1]}\n', "oops\n"]) {
    const { message } = (await read([input], items)).error!;
    assert(!message.includes("Framing.json()"), message);
  }
});

Deno.test("a syntax error shows the byte at fault and what came before it", async () => {
  const { error } = await readAnyCut('{"n":1}\n{"n":1,,}\n', items);
  assertEquals([error?.code, error?.path, text(error?.bytes)], ["malformed", undefined, '{"n":1,,}']);
  assertEquals(
    error?.message,
    `Cannot deserialize message 1 at line 2, byte 8: unexpected ',' at byte 7 of the JSON, after {"n":1,`,
  );
});

Deno.test("bad syntax and bad UTF-8 are malformed wherever they stand, even after a misfit", () => {
  const badText = ["ff", "c080", "eda080", "f4908080", "e282", "00", "09"].map((b) =>
    concat('"', hex(b), '"')
  );
  const faults = [
    "01",
    "1.",
    ".5",
    "+1",
    "1e",
    "nan",
    "-NaN",
    "+Infinity",
    "Inf",
    "tru",
    "nulll",
    "'a'",
    '"\\x"',
    '"\\u12"',
    "[1,]",
    "{,}",
  ];
  for (const fault of [...faults, ...badText]) {
    for (const opening of ['{"n":', '{"n":1,"skipped":', '{"n":"misfit","skipped":[']) {
      const message = concat(opening, fault, opening.endsWith("[") ? "]}" : "}");
      const error = assertThrows(() => items.deserialize(message), DeserializationError);
      assertEquals(error.code, "malformed", text(message));
    }
  }
});

Deno.test("a message stays short, however long the input that it quotes", () => {
  const long = "x".repeat(100_000);
  const maps = new JsonDeserializationSchema(Types.MAP(Types.STRING, Types.INT));
  for (const input of [`{"n":"${long}"}`, `{"n":"${long}" x}`, `{"${long}":null}`, long]) {
    assert(assertThrows(() => maps.deserialize(bytes(input)), DeserializationError).message.length < 400);
  }
});

Deno.test("strings come out whole wherever they fall among text that is not ASCII", async () => {
  const schema = new JsonDeserializationSchema(Types.POJO({ a: Types.STRING, b: Types.LIST(Types.STRING) }));
  const records = Array.from({ length: 3000 }, (_, i) => ({
    a: i % 701 === 700 ? "Ċ\u008a😊" : `${i}`.repeat(i % 11),
    b: [`${i}-`.repeat(i % 97 ? i % 9 : 400), `the end of ${i}`],
  }));
  const input = records.map((record) => JSON.stringify(record)).join("\n");
  for (const size of [997, 65_536, 1 << 20]) {
    assertEquals((await read(cut(input, size), schema)).records, records);
  }
});

const watched = new JsonDeserializationSchema(Item, {
  remoteError: (message) => message.error ?? message.failed,
});

Deno.test("remoteError ends the stream, whether or not the message would fit the type", async () => {
  const cases = [['{"error":"busy"}', "busy"], ['{"n":2,"failed":{"code":410}}', "410"]];
  for (const [line, mention] of cases) {
    const { records, rejected, error } = await readAnyCut(`{"n":1}\n${line}\n{"n":3}\n`, watched, {
      setAside: true,
    });
    assertEquals([records, rejected, error?.code, error?.line], [[{ n: 1 }], [], "remote", 2]);
    assertEquals(error?.cause, JSON.parse(line));
    assertStringIncludes(error!.message, mention);
  }
});

Deno.test("remoteError changes nothing for other messages", async () => {
  const input = '{"n":1,"error":null}\nnull\n5\n{x\n{"n":2,"ignored":1e999}\n{"n"';
  const { records, rejected, error } = await readAnyCut(input, watched, { setAside: true });
  assertEquals([records, rejected.map(({ code }) => code), error?.code], [
    TWO,
    ["invalid", "invalid", "malformed"],
    "truncated",
  ]);
});

Deno.test("a remoteError function that throws fails the stream, and is not skipped", async () => {
  const failure = new TypeError("bug");
  const schema = new JsonDeserializationSchema(Item, {
    remoteError() {
      throw failure;
    },
  });
  assertStrictEquals((await drain(decode(bytes('{"n":1}\n'), schema, { onError: "skip" }))).error, failure);
});

const slowlyPositive = (n: number) => sleep(n & 1).then(() => n > 0);
const doubled = (n: number) => n * 2;
const VALIDATORS = {
  "Zod": z.object({ all: z.array(z.number().positive().transform(doubled)) }),
  "async Zod": z.object({ all: z.array(z.number().refine(slowlyPositive).transform(doubled)) }),
  "Valibot": v.object({ all: v.array(v.pipe(v.number(), v.minValue(1), v.transform(doubled))) }),
  "async Valibot": v.objectAsync({
    all: v.arrayAsync(v.pipeAsync(v.number(), v.checkAsync(slowlyPositive), v.transform(doubled))),
  }),
};

for (const [name, validator] of Object.entries(VALIDATORS)) {
  const schema = new JsonDeserializationSchema<{ all: number[] }>(validator, {
    isEndOfStream: ({ all }) => all[0] === 200,
  });

  Deno.test(`${name}: records are its output, in order, and its issues are located`, async () => {
    const input = ["[1]", "[2]", "[3,-4,-6]", "[4]", "[100]", "[5]"].map((all) => `{"all":${all}}\n`).join(
      "",
    );
    const { records, rejected, error } = await readAnyCut(input, schema, { setAside: true });
    assertEquals([records, error], [[{ all: [2] }, { all: [4] }, { all: [8] }], undefined]);
    assertEquals(
      rejected.map((e) => [e.code, e.line, e.path, text(e.bytes), (e.cause as unknown[]).length]),
      [
        ["invalid", 3, "$.all[1]", '{"all":[3,-4,-6]}', 2],
      ],
    );
  });

  Deno.test(`${name}: one message, outside a stream`, async () => {
    const message = bytes('{"all":[1]}');
    const records: unknown[] = [];
    const pending = schema.collect(message, { collect: (record) => records.push(record) });
    assertEquals(pending !== undefined, name.startsWith("async"));
    await pending;
    assertEquals(records, [{ all: [2] }]);
    if (pending) assertThrows(() => schema.deserialize(message), DeserializationError, "collect()");
    else assertEquals(schema.deserialize(message), { all: [2] });
    await sleep(2);
  });
}

Deno.test("a validator sees a large integer as a bigint, so that it is never rounded", async () => {
  const input = ['{"id":9007199254740993}'];
  const exact = new JsonDeserializationSchema(z.object({ id: z.bigint() }));
  assertEquals((await read(input, exact)).records, [{ id: 9007199254740993n }]);
  const { error } = await read(input, new JsonDeserializationSchema(z.object({ id: z.number() })));
  assertEquals([error?.code, error?.path], ["invalid", "$.id"]);
});
