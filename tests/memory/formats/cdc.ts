import { decode, type DeserializationSchema, Types } from "../../../mod.ts";
import {
  CanalJsonDeserializationSchema,
  DebeziumJsonDeserializationSchema,
  MaxwellJsonDeserializationSchema,
} from "../../../adapters/cdc/mod.ts";
import type { Cases } from "../format_limits.ts";
import { endless, joined, MIB, repeated } from "../inputs.ts";

const { OPTIONAL } = Types;
const Item = Types.POJO({
  n: OPTIONAL(Types.DECIMAL(9, 2)),
  at: OPTIONAL(Types.INSTANT),
  doc: OPTIONAL(Types.POJO({})),
});
const debezium = new DebeziumJsonDeserializationSchema(Item, { timeUnit: "ms" });

/** What stands around a row's columns. */
const SENDERS: Record<string, [DeserializationSchema<unknown>, opening: string, closing: string]> = {
  Debezium: [debezium, '{"op":"c","after":{', "}}"],
  Canal: [new CanalJsonDeserializationSchema(Item), '{"type":"INSERT","data":[{', "}]}"],
  Maxwell: [new MaxwellJsonDeserializationSchema(Item), '{"type":"insert","data":{', "}}"],
};

function row(sender: string, ...columns: Parameters<typeof joined>) {
  const [schema, opening, closing] = SENDERS[sender];
  return decode(joined(opening, ...columns, closing), schema);
}
const deep = () => joined(repeated("[", 4 * MIB), repeated("]", 4 * MIB));

const casesOf = (sender: string): Cases => ({
  [`${sender}: an endless message`]: ["maxMessageBytes", () => row(sender, endless('"x":"'))],
  [`${sender}: nesting`]: ["1000 levels", () => row(sender, '"x":', deep())],
  [`${sender}: nesting in a column of JSON`]: ["1000 levels", () => row(sender, '"doc":"', deep(), '"')],
  [`${sender}: a million digits`]: ["4096 digits", () => row(sender, '"n":', repeated("7", MIB))],
  [`${sender}: the same in quotes`]: ["4096 digits", () => row(sender, '"n":"1.', repeated("7", MIB), '"')],
  [`${sender}: a huge exponent`]: ["exponent", () => row(sender, '"n":1e999999999')],
});

export default {
  ...casesOf("Debezium"),
  ...casesOf("Canal"),
  ...casesOf("Maxwell"),
  "a million digits in base64": ["4096 digits", () => row("Debezium", '"n":"', repeated("A", MIB), '"')],
  "a huge scale": ["4096 digits", () => row("Debezium", '"n":{"scale":999999999,"value":"AQ=="}')],
  "a huge exponent in a time": ["exponent", () => row("Debezium", '"at":1e999999999')],
  "nesting in a schema": [
    "1000 levels",
    () => decode(joined('{"payload":{},"schema":', deep(), "}"), debezium),
  ],
} satisfies Cases;
