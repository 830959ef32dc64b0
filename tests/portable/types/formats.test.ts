// What a wrapper or an option means does not depend on the format.
import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  CsvDeserializationSchema,
  CsvSerializationSchema,
  decode,
  Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  SerializationStream,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import {
  MessagePackDeserializationSchema,
  MessagePackSerializationSchema,
} from "../../../src/formats/msgpack/mod.ts";

const { CHECKED, INT, LAZY, NAMED, NULLABLE, OPTIONAL, POJO } = Types;
const FORMATS = {
  JSON: [JsonSerializationSchema, JsonDeserializationSchema],
  CSV: [CsvSerializationSchema, CsvDeserializationSchema],
  MessagePack: [MessagePackSerializationSchema, MessagePackDeserializationSchema],
  Flink: [TypeInformationSerializationSchema, TypeInformationSerializationSchema],
};

const even = (type: TypeInformation) => CHECKED(type, (value) => value === null || +value! % 2 === 0, "even");
const WRAPPERS = [even, NULLABLE, OPTIONAL, (type: TypeInformation) => NAMED("sent", type)];

function orders<T>(items: T[]): T[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((others) => [item, ...others]));
}

for (const [format, [Writer, Reader]] of Object.entries(FORMATS)) {
  const framing = format === "Flink" ? Framing.lengthPrefixed() : undefined;
  /** Writes as one type and reads as another, and gives the records and the reasons of the errors. */
  const relay = async (written: TypeInformation, read: TypeInformation, records: unknown[]) => {
    const bytes = ReadableStream.from(records).pipeThrough(
      new SerializationStream(new Writer(written), { framing }),
    );
    const reasons: string[] = [];
    const onError = ({ reason }: { reason: string }) => void reasons.push(reason);
    return { records: await Array.fromAsync(decode(bytes, new Reader(read), { framing, onError })), reasons };
  };

  Deno.test(`${format} renames and checks a field whatever the order of its wrappers`, async () => {
    for (const order of orders(WRAPPERS)) {
      const type = POJO({ id: INT, n: order.reduce((inner, wrap) => wrap(inner), LAZY(() => INT)) });
      const unchecked = POJO({ id: INT, sent: OPTIONAL(NULLABLE(INT)) });
      const { records, reasons } = await relay(unchecked, type, [{ id: 1, sent: 2 }, { id: 2, sent: null }]);
      assertEquals([records, reasons], [[{ id: 1, n: 2 }, { id: 2, n: null }], []], `${type}`);
      const odd = new Writer(unchecked);
      const sent = ReadableStream.from([{ id: 1, sent: 1 }]).pipeThrough(
        new SerializationStream(odd, { framing }),
      );
      await assertRejects(
        () => Array.fromAsync(decode(sent, new Reader(type), { framing })),
        Error,
        "expected even",
      );
      assertThrows(() => new Writer(type).serialize({ id: 1, n: 1 }), TypeError, "expected even");
    }
  });

  Deno.test(`${format} carries literals, hex and a validator as a field`, async () => {
    const type = POJO({ v: Types.LITERAL(2), hash: Types.HEX, name: z.string().min(2) });
    const records = [{ v: 2, hash: Uint8Array.of(0, 255), name: "Ada" }];
    assertEquals(await relay(type, type, records), { records, reasons: [] });
    assertThrows(() => new Writer(type).serialize({ ...records[0], name: "" }), TypeError, "$.name");
  });
}
