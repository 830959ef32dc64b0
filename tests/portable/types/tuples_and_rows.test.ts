import { assert, assertEquals, assertInstanceOf, assertThrows } from "@std/assert";
import * as decant from "../../../mod.ts";
import {
  JsonDeserializationSchema,
  JsonSerializationSchema,
  Row,
  Tuple,
  Tuple2,
  Tuple3,
  Types,
} from "../../../mod.ts";
import { bytes, text } from "../../support/streams.ts";

Deno.test("a tuple has its fields by name, by position and in order", () => {
  const fred = new Tuple2("Fred", 35);
  fred.setField(36, 1);
  assertEquals([fred.f0, fred.f1, fred.getField(1), fred.getArity()], ["Fred", 36, 36, 2]);
  assertEquals([...fred], ["Fred", 36]);
  assertEquals([String(fred), JSON.stringify(fred)], ["(Fred,36)", '["Fred",36]']);
  assertEquals(Tuple2.of("Fred", 36), fred);
  assert(fred instanceof Tuple && !(fred instanceof Tuple3));
  for (const position of [-1, 2, 0.5]) assertThrows(() => fred.getField(position), RangeError, "Tuple2");
});

Deno.test("Tuple0 to Tuple25 are what TUPLE decodes to, and there is no 26th field", () => {
  for (let arity = 0; arity <= 25; arity++) {
    const Class = decant[`Tuple${arity}` as "Tuple2"];
    const values = Array.from({ length: arity }, (_, i) => i);
    const type = Types.TUPLE(...values.map(() => Types.INT));
    const tuple = new JsonDeserializationSchema(type).deserialize(bytes(`[${values}]`));
    assertInstanceOf(tuple, Class);
    assertEquals(Class.name, `Tuple${arity}`);
    assertEquals<unknown>(Object.entries(tuple), values.map((i) => [`f${i}`, i]));
  }
  assertThrows(() => Types.TUPLE(...Array(26).fill(Types.INT)), TypeError, "use ROW");
});

Deno.test("a class may extend a tuple, as in Flink", () => {
  class WordCount extends Tuple2<string, number> {}
  const schema = new JsonSerializationSchema(Types.TUPLE(Types.STRING, Types.INT));
  assertEquals(text(schema.serialize(new WordCount("to", 2))), '["to",2]');
});

Deno.test("a row has a kind, and its fields by position or name", () => {
  const row = Row.named({ name: "Fred", age: 35 }, "UPDATE_BEFORE");
  row.setField("age", 36);
  assertEquals([row.getField("name"), row.getField(1), row.getArity()], ["Fred", 36, 2]);
  assertEquals([row.toObject(), String(row)], [{ name: "Fred", age: 36 }, "-U[Fred, 36]"]);
  assertEquals([Row.of(1).kind, Row.ofKind("DELETE", 1).toObject()], ["INSERT", { f0: 1 }]);
  assertThrows(() => row.getField(2), RangeError, "name, age");
  assertThrows(() => row.getField("length" as never), RangeError, "no field length");
});

Deno.test("a row or tuple prints what its collections and objects hold", () => {
  const row = Row.of(new Map([["a", [1n, null]]]), new Set(["b"]), Int32Array.of(2, 3), {
    c: new Tuple2([4, 5], Row.of()),
  });
  assertEquals(String(row), "+I[{a=[1, null]}, [b], [2, 3], {c=([4, 5],+I[])}]");
  assertEquals(
    String(Row.of({ toString: 1 }, Object.create(null), undefined)),
    "+I[{toString=1}, {}, undefined]",
  );
});

Deno.test("a named row fits its type by name, and one without names by position", () => {
  const schema = new JsonSerializationSchema(Types.ROW_NAMED({ a: Types.INT, b: Types.INT }));
  assertEquals(text(schema.serialize(Row.named({ b: 2, a: 1 }))), '{"a":1,"b":2}');
  assertEquals(text(schema.serialize(Row.of(1, 2) as never)), '{"a":1,"b":2}');
  assertThrows(() => schema.serialize(Row.named({ a: 1, c: 2 }) as never), TypeError, "$.b");
});
