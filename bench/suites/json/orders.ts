// The small flat record, in each library's terms, and seeded input for it.
import Type from "typebox";
import { Compile } from "typebox/compile";
import { z } from "zod";
import { Types } from "../../../mod.ts";
import { checkedBy } from "./peers.ts";

export const STATUSES = ["placed", "paid", "shipped", "returned"] as const;

export const orderType = () =>
  Types.POJO({
    id: Types.INT,
    user: Types.STRING,
    product: Types.STRING,
    country: Types.STRING,
    status: Types.ENUM(STATUSES),
    quantity: Types.INT,
    price: Types.DOUBLE,
    at: Types.SAFE_LONG,
    gift: Types.BOOLEAN,
  });

export const checkOrder = checkedBy(Compile(Type.Object({
  id: Type.Integer(),
  user: Type.String(),
  product: Type.String(),
  country: Type.String(),
  status: Type.Enum([...STATUSES]),
  quantity: Type.Integer(),
  price: Type.Number(),
  at: Type.Integer(),
  gift: Type.Boolean(),
})));

export const ZodOrder = z.object({
  id: z.int(),
  user: z.string(),
  product: z.string(),
  country: z.string(),
  status: z.enum(STATUSES),
  quantity: z.int(),
  price: z.number(),
  at: z.int(),
  gift: z.boolean(),
});

const PLAIN = [
  "desk lamp",
  "notebook",
  "wireless keyboard",
  "mug",
  "standing desk frame",
  "pen",
  "usb-c cable",
];
const RICH = ["lámpara de mesa", "ノート", '27" monitor', "кружка", "Füller\nblau", "gift 🎁", "C:\\drivers"];

/** Sixteen characters. `JSON.parse` is slow on many distinct strings of up to ten, which would flatter us. */
export const userId = (n: number) => `usr_${(n * 2654435761 + 2 ** 47).toString(16).slice(-12)}`;

export type Spelling = "compact" | "spaced" | "shuffled" | "rich";

export function orderLines(count: number, spelling: Spelling = "compact"): Uint8Array {
  let seed = 1;
  const below = (limit: number) => (seed = seed * 48271 % 0x7fffffff) % limit;
  const pick = <T>(list: readonly T[]) => list[below(list.length)];
  const lines = Array.from({ length: count }, (_, id) => {
    const fields = Object.entries({
      id,
      user: userId(below(50_000)),
      product: pick(spelling === "rich" ? RICH : PLAIN),
      country: pick(["DE", "US", "JP", "BR", "IN"]),
      status: pick(STATUSES),
      quantity: 1 + below(20),
      price: below(100_000) / 100,
      at: 1_800_000_000_000 + below(1e9),
      gift: below(4) === 0,
    });
    if (spelling === "shuffled") fields.forEach((_, i) => fields.unshift(...fields.splice(below(i + 1), 1)));
    const space = spelling === "spaced" ? " " : "";
    return `{${
      fields.map(([key, value]) => `"${key}":${space}${JSON.stringify(value)}`).join(`,${space}`)
    }}\n`;
  });
  return new TextEncoder().encode(lines.join(""));
}
