import { assert, assertEquals, assertInstanceOf, assertStrictEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { DeserializationError, type ErrorCode, Row, Tuple0, Tuple1, Tuple2 } from "../../../mod.ts";
import { GenericCodec } from "../../../src/formats/generic/codec.ts";

class Tree {
  parent: Tree | null = null;
  children: Tree[] = [];
  size = () => this.children.length;
}

class Money {
  readonly cents: bigint;
  constructor(cents: bigint) {
    this.cents = BigInt.asIntN(64, cents);
  }
}

class Refund extends Money {}

class Account {
  #owner = "";
  getOwner() {
    return this.#owner;
  }
  setOwner(owner: string) {
    this.#owner = owner;
  }
}

const codec = new GenericCodec({ Tree, Money, Refund, Account });
const again = <T>(value: T) => codec.parse(codec.stringify(value)) as T;

function refused(text: string, code: ErrorCode, reason: string): void {
  assertEquals(assertThrows(() => codec.parse(text), DeserializationError, reason).code, code);
}

Deno.test("GenericCodec keeps every kind of structured value", () => {
  const values = [
    [undefined, null, NaN, -0, -Infinity, 2n ** 80n, "", true],
    [new Map([[{ a: 1 }, new Set([1n])]]), new Date(5), /a+/gi, Object.assign([], { 3: "holes" })],
    [Uint8Array.of(1, 255), Float64Array.of(0.5), BigInt64Array.of(-1n)],
    [new Temporal.Instant(1n), new Temporal.PlainDate(2024, 2, 29), Temporal.Duration.from("PT1H")],
    [new Tuple0(), new Tuple2("a", new Tuple1(1n)), Row.named({ a: 1, b: [null] }, "DELETE"), Row.of()],
    [new Money(5n), new Refund(-5n), JSON.parse('{"__proto__":{"admin":true},"list":[[1]]}')],
  ].flat();
  for (const value of values) assertEquals(again(value), value);
  assertEquals(again(values), values);
});

Deno.test("GenericCodec keeps any value that fast-check makes", async () => {
  const all = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  const values = fc.anything({ ...all, withBoxedValues: true, stringUnit: "binary" });
  await fc.assert(fc.property(values, (value) => assertEquals(again(value), value)), {
    seed: 1,
    numRuns: 300,
  });
});

Deno.test("GenericCodec opens a stored value of version 1", () => {
  const stored = 'v1:[{"pair":1,"row":5,"price":10},["Tuple",2],[3,4],"a",["Set",3],["Row",6],[7,8,9],' +
    '"DELETE",[3],["Date","1970-01-01T00:00:00.005Z"],["Class",11],[12,13,14],"Money","cents",["BigInt","5"]]';
  const value = {
    pair: new Tuple2("a", new Set(["a"])),
    row: Row.named({ a: new Date(5) }, "DELETE"),
    price: new Money(5n),
  };
  assertEquals(codec.parse(stored), value);
  assertEquals(codec.stringify(value), stored);
  refused("v2:[1]", "unsupported", "version 2");
});

Deno.test("GenericCodec keeps cycles, through classes, tuples and rows too", () => {
  const root = new Tree();
  root.children = [new Tree(), new Tree()].map((child) => Object.assign(child, { parent: root }));
  const tree = again(root);
  assertInstanceOf(tree.children[1], Tree);
  assertStrictEquals(tree.children[1].parent, tree);
  assertEquals(tree.size(), 2);

  const tuple = new Tuple2<[unknown, string]>(null, "after");
  tuple.f0 = Row.of(tuple);
  const copy = again(tuple);
  assert((copy.f0 as Row).getField(0) === copy);
  assertEquals(copy.f1, "after");
});

Deno.test("GenericCodec carries private state through getters and setters, or refuses the class", () => {
  const account = new Account();
  account.setOwner("Ann");
  assertEquals(again(account).getOwner(), "Ann");
  class Secret {
    #key = 1;
    rotate = () => this.#key++;
  }
  assertThrows(() => new GenericCodec({ Secret }), TypeError, "#private");
  assertThrows(() => new GenericCodec({ Cache: class extends Map {} }), TypeError, "built-in");
});

Deno.test("GenericCodec writes and constructs only registered classes", () => {
  class Bonus extends Money {}
  assertThrows(() => codec.stringify({ a: new Bonus(1n) }), TypeError, "Bonus is not registered");
  assertThrows(() => codec.stringify([() => 1]), TypeError, "function");
  for (const name of ["Bonus", "Function", "constructor", "__proto__"]) {
    refused(`v1:[["Class",1],[2],"${name}"]`, "invalid", `"${name}" is not registered`);
  }
  const money = codec.parse('v1:[["Class",1],[2,3,4],"Money","__proto__",{}]');
  assertStrictEquals(Object.getPrototypeOf(money), Money.prototype);
});

Deno.test("GenericCodec writes only the bytes that a view shows, and text that survives UTF-8", () => {
  const view = new TextEncoder().encode("secret, shown").subarray(8);
  assertEquals(again(view).buffer.byteLength, 5);
  assertEquals(again(view), view);
  const lone = { "\udc00": "\ud800 😀" };
  assert(codec.stringify(lone).isWellFormed());
  assertEquals(again(lone), lone);
});

Deno.test("GenericCodec stops at 1,000 levels, both ways", () => {
  const wrappers: [(inner: unknown) => unknown, number][] = [
    [(inner) => [inner], 1000],
    [(inner) => new Map([[inner, 1]]), 1000],
    [(inner) => new Tuple1(inner), 500],
  ];
  for (const [wrap, most] of wrappers) {
    const nested = (levels: number) => Array.from({ length: levels }).reduce(wrap, 1);
    const text = codec.stringify(nested(most));
    assertEquals(codec.stringify(codec.parse(text)), text);
    for (const levels of [most + 1, 100_000]) {
      assertThrows(() => codec.stringify(nested(levels)), TypeError, "1000 levels");
    }
  }
  refused(`v1:[${Array.from({ length: 100_000 }, (_, i) => `[${i + 1}]`)},1]`, "too_large", "1000 levels");
  refused(`v1:${"[".repeat(100_000)}`, "malformed", "not flat");
  refused(
    `v1:[${Array.from({ length: 100_000 }, (_, i) => `["Tuple",${i + 1}]`)}]`,
    "too_large",
    "1000 levels",
  );
});

Deno.test("GenericCodec refuses claimed lengths and damage", () => {
  refused(`v1:[["BigInt","${"9".repeat(5000)}"]]`, "too_large", "digits");
  const damaged = [
    '[["Uint8Array",1],1000000000]',
    '[["Tuple",1],{"length":2},2]',
    `[["Tuple",1],[${Array(26).fill(-1)}]]`,
    '[["Row",1],[2,3],"UPSERT",[]]',
    '[["Function","return 1"]]',
    '[{"__proto__":1},{}]',
    "[[5]]",
    "[1",
    "",
  ];
  for (const json of damaged) refused(`v1:${json}`, "malformed", "damaged");
  refused('{"a":1}', "malformed", "expected a GENERIC value");
});
