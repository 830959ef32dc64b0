// The `answer` option of `ingest`. The type checker tests its types here.
import { assertEquals, assertThrows } from "@std/assert";
import { Hono } from "hono";
import { hc } from "hono/client";
import { ingest } from "../../adapters/hono/mod.ts";
import { JsonDeserializationSchema, Types } from "../../mod.ts";

const schema = new JsonDeserializationSchema(Types.POJO({ n: Types.INT }));
const sink = () => {};
const app = new Hono()
  .post(
    "/both",
    ingest(schema, {
      sink,
      answer: ({ accepted, problem }, c) =>
        problem
          ? c.json({ why: problem.code, from: problem.resumeAt.index }, 400)
          : c.json({ took: accepted }, 202),
    }),
  )
  .post(
    "/success",
    ingest(schema, {
      sink,
      answer: ({ problem }, c) => Promise.resolve(problem ? undefined : c.text("thanks", 201)),
    }),
  );
const client = hc<typeof app>("http://localhost", { fetch: app.request });

Deno.test("both answers can be replaced, and hc knows their types", async () => {
  const seen: (number | string)[] = [];
  for (const body of ['{"n":1}\n{"n":2}', '{"n":1}\nbad']) {
    const response = await client.both.$post({}, { init: { body } });
    response.status satisfies 202 | 400;
    if (response.status === 202) {
      const answer = await response.json();
      // @ts-expect-error: the usual answer is gone.
      seen.push(answer.accepted ?? answer.took);
    } else {
      const { why, from } = await response.json();
      seen.push(why, from);
    }
  }
  assertEquals(seen, [2, "malformed", 1]);
});

Deno.test("where the function returns nothing, the usual answer is sent", async () => {
  const seen: string[] = [];
  for (const body of ['{"n":1}', '{"n":"x"}']) {
    const response = await client.success.$post({}, { init: { body } });
    if (response.status === 201) seen.push(await response.text() satisfies "thanks");
    if (response.status === 422) seen.push((await response.json()).code);
  }
  assertEquals(seen, ["thanks", "invalid"]);
  assertThrows(() => ingest(schema, { sink, answer: new Response() as never }), TypeError, "answer");
});
