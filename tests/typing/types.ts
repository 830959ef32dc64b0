import { tool } from "ai";
import { z } from "zod";
import {
  type Either,
  type Infer,
  type ObjectOf,
  Row,
  Tuple1,
  Tuple2,
  Tuple25,
  type Tuple3,
  TypeHint,
  type TypeInformation,
  type TypeLike,
  Types,
} from "../../mod.ts";
import { FlinkTypes } from "../../src/formats/flink/mod.ts";
import { exactly } from "./exact.ts";

const { INT, LONG, STRING } = Types;
declare function valueOf<Type extends TypeLike>(type: Type): Infer<Type>;

exactly<{ id: bigint; note?: string | undefined; count: number; owner: string | null; any: unknown }>()(
  valueOf(Types.POJO({
    id: LONG,
    note: Types.OPTIONAL(STRING),
    count: Types.OPTIONAL(INT, 0),
    owner: Types.NULLABLE(STRING),
    any: Types.GENERIC,
  })),
);
exactly<"a" | "b">()(valueOf(Types.ENUM(["a", "b"])));
exactly<Map<string, Set<bigint>>>()(valueOf(Types.MAP(STRING, Types.SET(LONG))));
exactly<BigInt64Array>()(valueOf(Types.PRIMITIVE_ARRAY(LONG)));
exactly<boolean[]>()(valueOf(Types.PRIMITIVE_ARRAY(Types.BOOLEAN)));
exactly<Either<string, number[]>>()(valueOf(Types.EITHER(STRING, Types.OBJECT_ARRAY(INT))));
exactly<{ is: "a"; n: number } | { is: "b" }>()(
  valueOf(Types.UNION("is", { a: Types.POJO({ n: INT }), b: Types.POJO({}) })),
);
exactly<(number | null)[]>()(valueOf(FlinkTypes.NULLABLE_LIST(FlinkTypes.OPTION(INT))));
exactly<{ n: number }>()(valueOf(z.object({ n: z.number() })));
exactly<string>()(valueOf(new TypeHint(STRING)));
// @ts-expect-error: the default is no INT.
Types.OPTIONAL(INT, "0");

const User = Types.POJO({
  id: Types.NAMED("user_id", Types.CHECKED(LONG, (id) => id > 0n, "positive")),
  note: Types.NAMED("n", Types.OPTIONAL(Types.GENERIC)),
  email: z.string().optional(),
});
exactly<{ id: bigint; note?: unknown; email?: string | undefined }>()(valueOf(User));
exactly<{ id: bigint; v: 2 }>()(valueOf(Types.POJO({ id: User.fields.id, v: Types.LITERAL(2) })));
exactly<{ [other: string]: unknown; n: number }>()(valueOf(Types.POJO({ n: INT }, { rest: "keep" })));
exactly<string | Record<string, number>>()(valueOf(Types.ANY_OF(STRING, Types.RECORD(z.number()))));
exactly<Temporal.Instant>()(valueOf(Types.INSTANT));
exactly<Temporal.PlainDate>()(valueOf(Types.LOCAL_DATE));
const Event = Types.UNION("op", {
  hello: Types.POJO({ op: Types.LITERAL(10), every: INT }),
  7: Types.POJO({}),
  unknown: Types.POJO({ n: INT }, { rest: "keep" }),
}, { other: "unknown" });
const event = valueOf(Event);
exactly<10 | 7 | "7" | "unknown">()(event.op);
if (event.op === 10) exactly<number>()(event.every);
if (event.op === "unknown") exactly<number>()(event.n);
// @ts-expect-error: other must be one of the names.
Types.ENUM(["a"], { other: "b" });
// @ts-expect-error: other must be one of the variants.
Types.UNION("is", { a: User }, { other: "b" });
// @ts-expect-error: there is no such way with other fields.
Types.POJO({ n: INT }, { rest: "drop" });

export function page<T>(item: TypeInformation<T>): TypeInformation<{ items: T[] }> {
  return Types.POJO({ items: Types.LIST(item) });
}
export function objectOf<F extends Record<string, TypeInformation>>(fields: F): TypeInformation<ObjectOf<F>> {
  return Types.POJO(fields);
}
export function instanceOf<T>(Class: new () => T): TypeInformation<T> {
  return Types.POJO(Class);
}
tool({ inputSchema: User, execute: (user) => exactly<bigint>()(user.id) });

const fred = new Tuple2("Fred", 35);
exactly<Tuple2<string, number>>()(fred);
exactly<string>()(fred.f0);
exactly<number>()(fred.getField(1));
exactly<[string, number]>()(fred.toArray());
exactly<Tuple2<string, number | null>>()(new Tuple2<string, number | null>("Fred", null));
exactly<number[]>()(new Tuple1<number[]>([1]).f0);
exactly<Tuple3<string, number, bigint>>()(valueOf(Types.TUPLE(STRING, INT, LONG)));
exactly<string>()(
  new Tuple25(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "").f24,
);
// @ts-expect-error: there is no third field.
fred.f2;
// @ts-expect-error: the second field is a number.
fred.setField("35", 1);
// @ts-expect-error: too few fields.
new Tuple2("Fred");
// @ts-expect-error: too many fields.
new Tuple2("Fred", 35, true);
// @ts-expect-error: the fields are not as spelled out.
new Tuple2<string, number>(35, "Fred");

const row = valueOf(Types.ROW_NAMED({ name: STRING, age: INT }));
exactly<number>()(row.getField("age"));
exactly<{ name: string; age: number }>()(row.toObject());
exactly<bigint>()(valueOf(Types.ROW(STRING, LONG)).getField(1));
exactly<string>()(Row.of("Fred", 35).getField(0));
// @ts-expect-error: there is no such field.
row.getField("city");
// @ts-expect-error: age is a number.
row.setField("age", "35");
export const anyRows: Row[] = [row, Row.of("Fred", 35)];
