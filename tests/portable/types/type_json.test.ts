import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { z } from "zod";
import {
  DeserializationError,
  type ErrorCode,
  JsonDeserializationSchema,
  Row,
  Tuple2,
  typeFromJson,
  type TypeInformation,
  typeOf,
  Types,
  typeToJson,
} from "../../../mod.ts";
import { FlinkTypes } from "../../../src/formats/flink/mod.ts";
import { bytes } from "../../support/streams.ts";
import { isEven, sampledTypes } from "../json/samples.ts";

class Person {
  name = "";
}
class Employee extends Person {
  badge = 0n;
}
class Money {
  #cents: bigint;
  constructor(cents: bigint) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}

const classes = { Person, Employee, Money };
const again = (type: TypeInformation) =>
  typeFromJson(JSON.parse(JSON.stringify(typeToJson(type, classes))), classes);

function defaultAgain<T>(type: TypeInformation<T>, fallback: T): T {
  return Object(again(Types.OPTIONAL(type, fallback)).shape).fallback;
}

function refused(json: unknown, code: ErrorCode, reason: string): void {
  assertEquals(assertThrows(() => typeFromJson(json, classes), DeserializationError, reason).code, code);
}

Deno.test("typeFromJson opens a stored type of version 1", () => {
  const stored = `{"version":1,"type":{"kind":"LAZY","index":0},"lazy":[{"kind":"POJO","fields":[
    ["name","STRING"],
    ["price",{"kind":"OPTIONAL","inner":{"kind":"DECIMAL","precision":5,"scale":2},"fallback":"1.50"}],
    ["pair",{"kind":"OPTIONAL","inner":{"kind":"ROW","fields":[["f0","GENERIC"]],"positional":true},
      "fallback":{"kind":"DELETE","fields":[[0,{"type":"BIG_INT","value":"7"}]]}}],
    ["reports",{"kind":"LIST","element":{"kind":"LAZY","index":0},"layout":"NULLABLE_LIST"}]
  ],"class":"Person"}]}`;
  const Boss: TypeInformation = Types.LAZY(() =>
    Types.POJO(Person, {
      name: Types.STRING,
      price: Types.OPTIONAL(Types.DECIMAL(5, 2), "1.5"),
      pair: Types.OPTIONAL(Types.ROW(Types.GENERIC), Row.ofKind<[unknown]>("DELETE", 7n)),
      reports: FlinkTypes.NULLABLE_LIST(Boss),
    } as never)
  );
  assert(typeFromJson(JSON.parse(stored), classes).equals(Boss));
  assertEquals(typeToJson(Boss, classes), JSON.parse(stored));
  refused({ version: 3, type: "INT" }, "unsupported", "version 3");
});

Deno.test("a stored union of version 1 opens, and is written as it was", () => {
  const stored = `{"version":1,"type":{"kind":"OPTIONAL","inner":{"kind":"UNION","tag":"v","variants":[
    ["1",{"kind":"POJO","fields":[["v",{"kind":"ENUM","names":["1"]}],["n","INT"]]}]]},
    "fallback":{"variant":"1","value":{"fields":[[0,"1"],[1,"5"]]}}}}`;
  const type = Types.OPTIONAL(Types.UNION("v", { 1: Types.POJO({ n: Types.INT }) }), { v: "1", n: 5 });
  assert(typeFromJson(JSON.parse(stored)).equals(type));
  assertEquals(typeToJson(type), JSON.parse(stored));
});

Deno.test("typeFromJson opens a stored type of version 2", () => {
  const stored = `{"version":2,"type":{"kind":"UNION","tag":"is","other":"else","variants":[
    ["one",{"kind":"POJO","rest":"refuse","fields":[
      ["is",{"kind":"NAMED","wireName":"t","inner":{"kind":"LITERAL","value":1}}],
      ["n",{"kind":"CHECKED","inner":"INT","test":"isEven","description":"even"}],
      ["e",{"kind":"ENUM","names":["a"],"other":"a"}]]}],
    ["else",{"kind":"POJO","rest":"keep","fields":[
      ["is",{"kind":"NAMED","wireName":"t","inner":{"kind":"LITERAL","value":"else"}}],
      ["by",{"kind":"OPTIONAL","inner":{"kind":"RECORD","value":{"kind":"ANY_OF","options":["STRING","HEX"]}},
        "fallback":[["a",{"option":1,"value":"ff"}]]}]]}]]}}`;
  const { ANY_OF, CHECKED, ENUM, HEX, INT, LITERAL, NAMED, OPTIONAL, POJO, RECORD, STRING } = Types;
  const one = { is: NAMED("t", LITERAL(1)), n: CHECKED(INT, isEven, "even"), e: ENUM(["a"], { other: "a" }) };
  const type = Types.UNION("is", {
    one: POJO(one, { rest: "refuse" }),
    else: POJO({ by: OPTIONAL(RECORD(ANY_OF(STRING, HEX)), { a: Uint8Array.of(255) }) }, { rest: "keep" }),
  }, { other: "else" });
  assert(typeFromJson(JSON.parse(stored), { isEven }).equals(type));
  assertEquals(typeToJson(type, { isEven }), JSON.parse(stored));
  assertThrows(() => typeToJson(type), TypeError, "the test for even");
  refused(JSON.parse(stored), "invalid", 'the test "isEven"');
  const itself = { kind: "LAZY", index: 0 };
  refused(
    { version: 2, type: itself, lazy: [{ kind: "ANY_OF", options: ["INT", itself] }] },
    "too_large",
    "deeper",
  );
});

Deno.test("random types come back equal, with a default", async () => {
  for (const { type, samples } of await sampledTypes(150)) {
    const [[, value]] = await fc.sample(samples, { seed: 1, numRuns: 1 });
    const optional = Types.OPTIONAL(type, value);
    assert(
      typeFromJson(JSON.parse(JSON.stringify(typeToJson(optional, { isEven }))), { isEven }).equals(optional),
      `${type}`,
    );
  }
});

Deno.test("types that hold each other come back, and decode", () => {
  const Folder: TypeInformation = Types.POJO({ entries: Types.LIST(Types.LAZY(() => Entry)) });
  const Entry = Types.UNION("is", {
    file: Types.POJO({ size: Types.LONG }),
    folder: Folder as TypeInformation<object>,
  });
  assert(again(Folder).equals(Folder));
  const text = '{"entries":[{"is":"folder","entries":[{"is":"file","size":1}]}]}';
  assertEquals(new JsonDeserializationSchema(again(Folder)).deserialize(bytes(text)), {
    entries: [{ is: "folder", entries: [{ is: "file", size: 1n }] }],
  });
});

Deno.test("defaults come back exactly, in classes and in GENERIC too", () => {
  const people = Types.POJO(Person, { name: Types.STRING }, {
    subclasses: { "x.Employee": typeOf(Employee) },
  });
  const employee = Object.assign(new Employee(), { badge: 2n ** 63n - 1n });
  assertEquals(defaultAgain(people, employee), employee);
  assertEquals(defaultAgain(Types.CASE_CLASS(Money, { cents: Types.LONG }), new Money(5n)).cents, 5n);
  const any = {
    a: [-0, NaN, null, "1", 1n],
    b: new Tuple2(new Date(1), new Set([employee])),
    c: Int8Array.of(-1),
  };
  assertEquals(defaultAgain(Types.GENERIC, any), any);
});

Deno.test("typeToJson refuses what JSON cannot carry", () => {
  const loop: unknown[] = [];
  loop.push(loop);
  const endless = (): TypeInformation => Types.LIST(Types.LAZY(() => endless()));
  assertThrows(() => typeToJson(Person), TypeError, "the class Person is not among");
  assertThrows(() => typeToJson(z.string()), TypeError, "Standard Schema");
  assertThrows(() => typeToJson(Types.OPTIONAL(Types.GENERIC, /a/)), TypeError, "RegExp");
  assertThrows(() => typeToJson(Types.OPTIONAL(Types.GENERIC, loop)), TypeError, "holds itself");
  assertThrows(() => typeToJson(endless()), TypeError, "no end");
});

Deno.test("typeFromJson refuses what typeToJson does not write", () => {
  const of = (type: unknown, lazy?: unknown[]) => ({ version: 1, type, lazy });
  const first = { kind: "LAZY", index: 0 };
  for (const json of [null, "INT", {}, { version: "1" }]) refused(json, "malformed", "version");
  for (const kind of ["UINT", "constructor", "__proto__", "LAZY"]) {
    refused(of(kind), "malformed", "names no type");
  }
  refused(of({ kind: "DECIMAL", precision: 1e9, scale: 0 }), "malformed", "precision");
  refused(of({ kind: "LIST" }), "malformed", "no type as JSON");
  refused(of(first, ["UINT"]), "malformed", "UINT");
  refused(of({ kind: "OPTIONAL", inner: "BYTE", fallback: "200" }), "invalid", "BYTE");
  refused(of({ kind: "POJO", fields: [], class: "constructor" }), "invalid", '"constructor" is not among');
  refused(of(first, [{ kind: "NULLABLE", inner: first }]), "too_large", "1000 levels");
  const deep = Array.from({ length: 100_000 }).reduce((element) => ({ kind: "LIST", element }), "INT");
  refused(of(deep), "too_large", "1000 levels");
});

Deno.test("a test on a union's variant is stored, and holds for that variant alone", async () => {
  const isPositive = ({ n }: { n: number }) => n > 0;
  const Sized = Types.POJO({ n: Types.INT });
  const type = Types.UNION("k", { a: Sized, b: Types.CHECKED(Sized, isPositive, "a positive n") });
  const copy = typeFromJson(JSON.parse(JSON.stringify(typeToJson(type, { isPositive }))), { isPositive });
  assert(copy.equals(type));
  const refuses = async (k: string) => Boolean((await copy["~standard"].validate({ k, n: 0 })).issues);
  assertEquals([await refuses("a"), await refuses("b")], [false, true]);
});
