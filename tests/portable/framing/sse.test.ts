import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { decode, Framing } from "../../../mod.ts";
import { concat, hex, read, readAnyCut, text } from "../../support/streams.ts";
import { outline, positions, strings, written } from "./outline.ts";

const sse = Framing.sse();
const marked = Framing.sse({ endMarker: "[DONE]" });
const ticks = Framing.sse({ events: ["tick"] });

Deno.test("data lines are joined, whatever ends them", async () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    const input = "\ufeffdata:a\ndata:  b \n: note\ndata\n\n\n\ndata:\n\ndata: c: d\n\n".replaceAll(
      "\n",
      end,
    );
    assertEquals(await outline(input, sse), ["a\n b \n", "", "c: d"]);
  }
});

Deno.test("comments, unknown fields and events without data give nothing", async () => {
  const input = ": ping\n\nevent: a\n\nid: 1\n\nData: x\n data: x\ndatum: x\ndata x\n\ndata: a\n\n: ping";
  assertEquals(await outline(input, sse), ["a"]);
});

Deno.test("the id and retry last, and the name does not", async () => {
  const events = ["event: a\nid: 1\nretry: 5", "id: x\0\nretry: 1s", "id: 2\nevent: b\n", "id"];
  const input = events.map((fields) => `${fields}\ndata: x\n\n`).join("");
  const { contexts } = await readAnyCut(input, strings, { framing: sse });
  assertEquals(contexts.map(({ event, id, retry }) => [event, id, retry]), [
    ["a", "1", 5],
    ["message", "1", 5],
    ["message", "2", 5],
    ["message", "", 5],
  ]);
});

Deno.test("an event's position is that of its first field", async () => {
  const input = ": hello\r\n\r\nevent: a\r\ndata: 1\r\n\r\ndata: 2\n\n\ndata: 3\r\r";
  assertEquals(await positions(input, sse), [[11, 3], [32, 6], [42, 9]]);
});

Deno.test("an unfinished last event is truncated", async () => {
  for (
    const rest of ["d", "data", "data: b", "data: b\n", "data: b\r\n", "event: x\n", "data: b\n: note\n"]
  ) {
    assertEquals(await outline(`data: a\n\n${rest}`, sse), ["a", "truncated!"], rest);
  }
});

Deno.test("bad UTF-8 costs only its event", async () => {
  for (const field of ["data", "event", "id"]) {
    const input = concat(`${field}: `, hex("ff"), "\ndata: a\n\ndata: b\n\n");
    assertEquals(await outline(input, sse), ["(malformed)", "b"]);
  }
});

Deno.test("the end marker ends the stream, even with its blank line missing", async () => {
  for (const rest of ["data: [DONE]\n\ndata: b\n\n", "data:[DONE]\r\n", "data: [DONE]"]) {
    assertEquals(await outline(`data: a\n\n${rest}`, marked, 1), ["a"], rest);
  }
  assertEquals(await outline("data: [DONE]!\n\ndata: a\ndata: [DONE]\n\ndata: [DON", marked), [
    "[DONE]!",
    "a\n[DONE]",
    "truncated!",
  ]);
  assertEquals(await outline("data: [DONE]\n\n", sse), ["[DONE]"]);
});

Deno.test("spaces around the end marker, or a missing field name, do not hide it", async () => {
  for (const rest of ["data: [DONE] \n\n", "data:  [DONE]\t\r\n", "data: [DONE]  ", "[DONE]\n", "[DONE] "]) {
    for (const limit of [1, 100]) {
      assertEquals(await outline(`data: a\n\n${rest}`, marked, limit), ["a"], rest);
    }
  }
  const named = Framing.sse({ endMarker: "[DONE]", events: ["tick"] });
  assertEquals(await outline("event: done\ndata: [DONE]\n\n", named), []);
});

Deno.test("an error field is the sender's error, though the end marker follows", async () => {
  const report = '{"message":"context is full"}';
  for (const rest of ["\n\ndata: [DONE]\n\n", "\r\n\r\n", "\n", ""]) {
    const input = `data: a\n\nerror: ${report}${rest}`;
    const { records, error } = await readAnyCut(input, strings, { framing: marked, setAside: true });
    assertEquals([records, error?.code, text(error?.bytes)], [["a"], "remote", report]);
  }
  for (const input of ["error:full\ndata: [DONE]\n\n", "error: full\nevent: tick\n\n", "error: [DONE]\n\n"]) {
    for (const framing of [marked, ticks]) assertEquals(await outline(input, framing), ["remote!"], input);
  }
  assertEquals(await outline("errors: 0\ndata: a\n\n", sse), ["a"]);
});

Deno.test("unwanted events, named events without data and unknown fields are counted", async () => {
  const input = ": hi\n\nid: 1\n\nevent: ping\n\ndata: 0\n\nother: x\nevent: tick\ndata: 1\n\n";
  const stream = decode(concat(input), strings, { framing: ticks });
  assertEquals([await Array.fromAsync(stream), stream.stats.skipped], [["1"], 3]);
});

Deno.test("events keeps only those names, wherever the name stands", async () => {
  const input = "event: tick\ndata: 1\n\nevent: tock\ndata: 2\n\ndata: 3\n\ndata: 4\nevent: tick\n\n";
  assertEquals(await outline(input, ticks), ["1", "4"]);
  assertEquals(await outline(input, Framing.sse({ events: ["message"] })), ["3"]);
});

Deno.test("an error event is the sender's error, unless it is listed", async () => {
  for (
    const event of [
      "event: error\ndata: busy\n\n",
      "data: busy\nevent: error\n\n",
      "event: error\ndata: busy",
      "event:error\r\ndata:busy\r\n\r\n",
    ]
  ) {
    for (const framing of [sse, ticks]) {
      const { error } = await readAnyCut(event, strings, { framing, setAside: true });
      assertEquals([error?.code, text(error?.bytes), error?.context?.event], ["remote", "busy", "error"]);
      assertStringIncludes(error!.message, "busy");
    }
  }
  for (const name of ["error", "error ", " ERROR"]) {
    assertEquals(await outline(`event: ${name}\n\n`, sse), ["remote!"]);
  }
  assertEquals(await outline("event: error\ndata: [DONE]\n\n", marked), ["remote!"]);
  assertEquals(await outline("event: error\ndata: busy\n\n", Framing.sse({ events: ["error"] })), ["busy"]);
});

Deno.test("bare JSON in place of an event is not passed over", async () => {
  assertEquals(await outline('data: a\n\n{\n  "error": "quota"\n}\n', sse), ["a", "remote!"]);
  assertEquals(await outline('{"n":1}\n{"n":2}\n', sse), ["malformed!"]);
});

Deno.test("a JSON array or a proxy's page is not taken for a stream without events", async () => {
  assertEquals(await outline('[{\n  "text": "a"\n}]\n', sse), ["malformed!"]);
  assertEquals(await outline("<!doctype html>\n<title>Sign in</title>\n", sse), ["malformed!"]);
});

Deno.test("bare JSON never joins the data that follows it without a blank line", async () => {
  assertEquals(await outline('{"error":"quota"}\ndata: a\n\n', sse), ["remote!"]);
  assertEquals(await outline('{"n":1}\nevent: note\ndata: a\n\n', sse), ["malformed!"]);
  assertEquals(await outline('data: a\n\n{"error":"quota"}\ndata: [DONE]\n\n', marked), ["a", "remote!"]);
});

Deno.test("the limit is on an event's joined data", async () => {
  const events = [
    "data: abc",
    "data: abcd",
    "data: a\ndata: b",
    "data: a\ndata: bc\ndata: d",
    "id: long\ndata: e",
  ];
  assertEquals(await outline(events.map((event) => `${event}\n\n`).join(""), sse, 3), [
    "abc",
    "(too_large)",
    "a\nb",
    "(too_large)",
    "e",
  ]);
  assertEquals(await outline("data: abcdefghijkl\n", sse, 3), ["(too_large)", "truncated!"]);
});

Deno.test("a long comment or unwanted event is passed over, and a long id is too large", async () => {
  const long = "x".repeat(1100);
  assertEquals(await outline(`: ${long}\ndata: a\n\nid: ${long}\ndata: b\n\n`, sse, 3), ["a", "(too_large)"]);
  assertEquals(await outline(`event: tock\ndata: ${long}\n\nevent: tick\ndata: a\n\n`, ticks, 3), ["a"]);
});

Deno.test("the writer keeps text from becoming a field or an event", async () => {
  const messages = ["", " a", "a\n\nevent: error\ndata: b\n", ": c"];
  const chunks = await written(messages, marked);
  assertEquals([text(chunks[1]), text(chunks.at(-1))], ["data:  a\n\n", "data: [DONE]\n\n"]);
  assertEquals(await outline(concat(...chunks), marked), messages);
  await assertRejects(() => written(["a\revent: error"], sse), TypeError);
});

Deno.test("the writer refuses text that would read as the end marker", async () => {
  for (const message of ["[DONE]", "[DONE]\nmore", " [DONE] "]) {
    await assertRejects(() => written([message], marked), TypeError);
  }
});

Deno.test("a framing that keeps only some events writes one of them", async () => {
  assertEquals((await read(await written(["a"], ticks), strings, { framing: ticks })).records, ["a"]);
});
