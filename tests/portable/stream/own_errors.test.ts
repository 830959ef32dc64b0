// A stream spares itself real errors for bad messages. No code of a user's may get to see that.
import { assert, assertEquals, assertInstanceOf } from "@std/assert";
import {
  AbstractDeserializationSchema,
  type Collector,
  CsvDeserializationSchema,
  DeserializationError,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  Types,
} from "../../../mod.ts";
import { bytes, read } from "../../support/streams.ts";

const Numbered = Types.POJO({ n: Types.INT });
const json = new JsonDeserializationSchema(Numbered);

class Refusal extends DeserializationError {
  readonly #ticket = 7;
  get ticket(): number {
    return this.#ticket;
  }
}

function assertReal(error: unknown): void {
  assertInstanceOf(error, DeserializationError);
  assertEquals(Object.prototype.toString.call(error), "[object Error]");
  assert(error.stack!.includes(error.message) && error.stack!.includes("    at "));
  assertEquals(structuredClone(error).message, error.message);
  assert(!Object.keys(error).includes("message"));
}

function caught(work: () => unknown): unknown {
  try {
    work();
  } catch (error) {
    return error;
  }
}

/** Errors as user code comes by them: made, subclassed, and caught from built-in schemas. */
function errorsAtHand(): unknown[] {
  return [
    new DeserializationError("invalid", "mine"),
    new Refusal("invalid", "mine"),
    caught(() => json.deserialize(bytes("{x"))),
    caught(() => json.deserialize(bytes('{"n":"x"}'))),
    caught(() => new CsvDeserializationSchema(Numbered).deserialize(bytes("x"))),
  ];
}

Deno.test("wherever user code runs in a stream, its errors are real ones", async () => {
  let seen: unknown[] = [];
  const look = () => void (seen = errorsAtHand());
  class Own extends AbstractDeserializationSchema<unknown> {
    deserialize() {
      seen = [...errorsAtHand(), caught(() => this.check({ n: "x" }))];
      return 1;
    }
  }
  const validate = (value: unknown) => (look(), { value });
  const framing: Framing = { createFramer: () => ({ next: look }) };
  const places: [DeserializationSchema<unknown>, Framing?][] = [
    [new Own(Numbered)],
    [new JsonDeserializationSchema(Numbered, { isEndOfStream: () => (look(), false) })],
    [new JsonDeserializationSchema(Numbered, { remoteError: look })],
    [new JsonDeserializationSchema(Types.CHECKED(Numbered, () => (look(), true), "any"))],
    [new JsonDeserializationSchema({ "~standard": { version: 1, vendor: "test", validate } })],
    [json, framing],
  ];
  for (const [schema, framing = Framing.lines()] of places) {
    seen = [];
    await read(['{"n":1}\n'], schema, { framing });
    assert(seen.length >= 5);
    seen.forEach(assertReal);
  }
});

Deno.test("an error that user code rethrows keeps its code, and one that it wraps stays the cause", async () => {
  class Wrapping extends JsonDeserializationSchema<unknown> {
    override deserialize(message: Uint8Array) {
      try {
        return super.deserialize(message);
      } catch (cause) {
        throw message[0] === 0x7b ? cause : new Refusal("invalid", "wrapped", { cause });
      }
    }
  }
  const { rejected } = await read(['{"n":"x"}\nx\n'], new Wrapping(Numbered), { setAside: true });
  assertEquals(rejected.map(({ code, path, line }) => [code, path, line]), [
    ["invalid", "$.n", 1],
    ["invalid", undefined, 2],
  ]);
  assertReal(rejected[1].cause);
});

Deno.test("a collect that wraps a built-in one can catch its error", async () => {
  class Lenient extends JsonDeserializationSchema<{ n: number }> {
    override collect(message: Uint8Array, out: Collector<{ n: number }>) {
      try {
        return super.collect(message, out);
      } catch (error) {
        assertReal(error);
        out.collect({ n: 0 });
      }
    }
  }
  const { records, error } = await read(['{"n":1}\nx\n{"n":"x"}\n'], new Lenient(Numbered));
  assertEquals([records, error], [[{ n: 1 }, { n: 0 }, { n: 0 }], undefined]);
});
