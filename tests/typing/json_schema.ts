// Checked by `deno check`: a JSON Schema's static type.
import Type, { type Static } from "typebox";
import { type Infer, typeFromJsonSchema } from "../../mod.ts";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;

const Order = Type.Object({
  qty: Type.Integer(),
  tags: Type.Optional(Type.Array(Type.String())),
  sizes: Type.Record(Type.String(), Type.Number()),
  pair: Type.Tuple([Type.Number(), Type.String()]),
  state: Type.Union([Type.Literal("open"), Type.Null()]),
});
const inferred = typeFromJsonSchema(Order);
const given = typeFromJsonSchema<Static<typeof Order>>(Order);
true satisfies Same<Infer<typeof inferred>, Static<typeof Order>>;
true satisfies Same<Infer<typeof given>, Static<typeof Order>>;

const written = typeFromJsonSchema({
  type: "object",
  properties: { id: { type: ["string", "null"] } },
  required: ["id"],
});
true satisfies Same<Infer<typeof written>, { id: string | null }>;
const loaded = typeFromJsonSchema(JSON.parse("{}") as object);
true satisfies Same<Infer<typeof loaded>, unknown>;
