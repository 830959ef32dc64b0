// Checked by `deno check`: the record type reaches Hono's client, on Hono 5.
import { Hono } from "hono";
import { hc, type InferResponseType } from "hono/client";
import { type StreamProblem, streamRecords } from "../../adapters/hono/mod.ts";
import {
  decode,
  fromEventSource,
  fromWebSocket,
  JsonDeserializationSchema,
  partials,
  type PartialValue,
  Types,
} from "../../mod.ts";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;

const Order = Types.POJO({ id: Types.LONG, at: Types.DATE });
const schema = new JsonDeserializationSchema(Order);

const app = new Hono()
  .get(
    "/orders",
    (c) => streamRecords(c, fromEventSource("/feed", schema), Order, { eventId: ({ id }) => id }),
  )
  .get("/lazy", (c) => streamRecords(c, (signal) => fromWebSocket("/feed", schema, { signal }), Order))
  // @ts-expect-error: the records must be of the type.
  .get("/wrong", (c) => streamRecords(c, [{ id: "1" }], Order));
const client = hc<typeof app>("/");

true satisfies Same<InferResponseType<typeof client.orders.$get, 200>, { id: bigint; at: Date }>;
true satisfies Same<InferResponseType<typeof client.lazy.$get, 200>, { id: bigint; at: Date }>;
true satisfies Same<InferResponseType<typeof client.orders.$get, 429>, StreamProblem>;
const response = await client.orders.$get();
decode(response, schema);
decode(response, new JsonDeserializationSchema(Types.POJO({ id: Types.LONG })));
decode(response, new JsonDeserializationSchema(Types.GENERIC));
if (response.status === 200) decode(response, schema);
else (await response.json()).code satisfies string;
// @ts-expect-error: the route sends a bigint.
decode(response, new JsonDeserializationSchema(Types.POJO({ id: Types.STRING })));
// @ts-expect-error: the route sends no such field.
decode(response, new JsonDeserializationSchema(Types.POJO({ total: Types.INT })));

const route = ({ headers, signal }: Request) => client.orders.$get({}, { init: { headers, signal } });
fromEventSource(client.orders.$url(), schema, { fetch: route });
fromEventSource(client.orders.$url(), schema, { fetch });
// @ts-expect-error: the route sends no text.
fromEventSource(client.orders.$url(), new JsonDeserializationSchema(Types.STRING), { fetch: route });

interface Step {
  text: string;
  due?: Date;
  labels: Map<string, number>;
  next: Step[];
}
true satisfies Same<keyof PartialValue<Step>, keyof Step>;
({ next: [{ due: new Date() }] }) satisfies PartialValue<Step>;
true satisfies Same<PartialValue<Step>["labels" | "due"], Map<string, number> | Date | undefined>;
true satisfies Same<PartialValue<[Uint8Array, Temporal.Instant]>, (Uint8Array | Temporal.Instant)[]>;

for await (const order of partials(["{}"], Types.POJO({ lines: Types.LIST(Order) }))) {
  true satisfies Same<typeof order, { lines?: { id?: bigint; at?: Date }[] }>;
}

// @ts-expect-error: a cursor is a number, bigint or string.
fromWebSocket(() => "/feed", schema, { cursor: ({ at }) => at });
