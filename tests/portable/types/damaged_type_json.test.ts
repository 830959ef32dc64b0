// Damaged types as JSON, each of which must be refused for a reason of its own and not by an engine's error.
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { DeserializationError, typeFromJson } from "../../../mod.ts";

const optional = (inner: unknown, fallback: unknown) => ({ kind: "OPTIONAL", inner, fallback });
const pojo = (...fields: unknown[]) => ({ kind: "POJO", fields });
const lazy = (index: unknown) => ({ kind: "LAZY", index });

function refusalOf(type: unknown, lazy: unknown = []): DeserializationError {
  return assertThrows(() => typeFromJson({ version: 1, type, lazy }), DeserializationError);
}

Deno.test("a part of the wrong kind is named", () => {
  const cases: [type: unknown, reason: string][] = [
    [{ kind: "POJO" }, "expected an array, got undefined"],
    [pojo(0), "expected an array, got 0"],
    [pojo(["a"]), "expected a pair"],
    [lazy({ toString: 1 }), '"LAZY" names no type'],
    [optional(pojo(), 0), "expected an object, got 0"],
    [optional(pojo(), { fields: "1" }), 'expected an array, got "1"'],
    [optional(pojo(), { subclass: "a" }), 'expected a declared name, got "a"'],
    [
      optional({ kind: "UNION", tag: "is", variants: [] }, { variant: "toString" }),
      "expected a declared name",
    ],
    [optional("VOID", "x"), "expected null"],
    [optional({ kind: "PRIMITIVE_ARRAY", element: "INT" }, [null]), "a primitive is null"],
  ];
  for (const [type, reason] of cases) assertStringIncludes(refusalOf(type).reason, reason);
  assertStringIncludes(refusalOf("INT", 7).reason, "expected an array, got 7");
});

Deno.test("a default of a LAZY that only wraps itself is too deep", () => {
  for (const fallback of ["1", null]) {
    assertEquals(refusalOf(optional(lazy(0), fallback), [lazy(0)]).code, "too_large");
  }
});

Deno.test("types and defaults that hold each other share the limit on nesting", () => {
  let type: unknown = "INT";
  for (let outer = 0; outer < 100; outer++) {
    let fallback: unknown = { type, value: null };
    for (let inner = 0; inner < 900; inner++) fallback = { type: "GENERIC", value: fallback };
    type = optional("GENERIC", fallback);
  }
  assertEquals(refusalOf(type).code, "too_large");
});

Deno.test("defaults are not filled in from one another, which would double them at every level", () => {
  const half = (level: number) => optional(lazy(level + 1), { fields: [] });
  const levels = Array.from({ length: 60 }, (_, level) => pojo(["a", half(level)], ["b", half(level)]));
  assertStringIncludes(refusalOf(lazy(0), [...levels, pojo()]).reason, 'a default lacks "a"');
});
