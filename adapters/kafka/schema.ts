import { DeserializationError, type MessageContext, messageOf } from "../../src/errors.ts";
import type { Collector, DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { collectOne } from "../../src/schema/format_schema.ts";
import { asMissingTemporal } from "../../src/schema/record_type.ts";
import { isCallbackFault } from "../../src/callback_fault.ts";
import type { TypeInformation } from "../../src/types/type_information.ts";
import { Types } from "../../src/types/types.ts";
import { validatorOf } from "../../src/types/wrappers.ts";
import { onThisScale } from "../../src/weight.ts";
import type { KafkaRecord } from "./record.ts";

/** Turns one Kafka record into any number of records. Implement it to go by a record's topic or headers. */
export interface KafkaRecordDeserializationSchema<T> {
  /** Runs once a stream, before its first record. */
  open?(): void | Promise<void>;
  /** Emits what the record gives. It returns a promise only when it must wait. */
  deserialize(record: KafkaRecord & MessageContext, out: Collector<T>): void | Promise<void>;
  /** Whether this record marks the end of the stream, for all partitions. It is then not emitted. */
  isEndOfStream?(nextElement: T): boolean;
  /** The type of the records. */
  getProducedType(): TypeInformation<T>;
}

/** A Kafka record with its key and value decoded. `tombstone` tells a deletion from a value that is null. */
export type KafkaEntry<K, V> =
  & Omit<KafkaRecord, "key" | "value">
  & { readonly key: K | null }
  & ({ readonly tombstone: false; readonly value: V } | { readonly tombstone: true; readonly value: null });

/** Makes a Kafka schema from ordinary ones. Their `isEndOfStream` is asked about each value. */
export const KafkaRecordDeserializationSchema: {
  /** Emits each record's value. A tombstone gives null if the type is `NULLABLE`, and otherwise nothing. */
  valueOnly<T>(schema: DeserializationSchema<T>): KafkaRecordDeserializationSchema<T>;
  /** Emits each value with its key, position and headers, and each tombstone too. */
  keyValue<K, V>(
    keySchema: DeserializationSchema<K>,
    valueSchema: DeserializationSchema<V>,
  ): KafkaRecordDeserializationSchema<KafkaEntry<K, V>>;
} = { valueOnly, keyValue };

function valueOnly<T>(schema: DeserializationSchema<T>): KafkaRecordDeserializationSchema<T> {
  const nullable = schema.getProducedType().shape.kind === "NULLABLE";
  return {
    open: () => schema.open?.(),
    deserialize(record, out) {
      if (record.value) return collect(schema, record.value, out, record);
      if (nullable) out.collect(null as T);
    },
    isEndOfStream: (value) => schema.isEndOfStream(value),
    getProducedType: () => schema.getProducedType(),
  };
}

function keyValue<K, V>(
  keySchema: DeserializationSchema<K>,
  valueSchema: DeserializationSchema<V>,
): KafkaRecordDeserializationSchema<KafkaEntry<K, V>> {
  const type = entryType(keySchema.getProducedType(), valueSchema.getProducedType());
  return {
    async open() {
      await keySchema.open?.();
      await valueSchema.open?.();
    },
    deserialize(record, out) {
      const { topic, partition, offset, timestamp, headers } = record;
      return withKey(keySchema, record, (key) => {
        const emit = (value: V | null, tombstone = false) =>
          out.collect(
            { topic, partition, offset, timestamp, headers, key, value, tombstone } as KafkaEntry<K, V>,
          );
        return record.value
          ? collect(valueSchema, record.value, { collect: emit }, record)
          : emit(null, true);
      });
    },
    isEndOfStream: (entry) => !entry.tombstone && valueSchema.isEndOfStream(entry.value),
    getProducedType: () => type as TypeInformation<KafkaEntry<K, V>>,
  };
}

/** Decodes the key and goes on with it, at once unless the key's schema must wait. */
function withKey<K>(
  schema: DeserializationSchema<K>,
  record: KafkaRecord & MessageContext,
  then: (key: K | null) => void | Promise<void>,
): void | Promise<void> {
  if (!record.key) return then(null);
  const keys: K[] = [];
  const goOn = () =>
    keys.length > 1 ? blameKey(new Error("it holds several records")) : then(keys[0] ?? null);
  let pending;
  try {
    pending = collect(schema, record.key, { collect: (key) => keys.push(key) }, { ...record, isKey: true });
  } catch (error) {
    blameKey(error);
  }
  return pending instanceof Promise ? pending.then(onThisScale(goOn), blameKey) : goOn();
}

function blameKey(thrown: unknown): never {
  if (isCallbackFault(thrown) || asMissingTemporal(thrown)) throw thrown;
  const { code, reason, path } = thrown instanceof DeserializationError
    ? thrown
    : new DeserializationError("malformed", messageOf(thrown));
  throw new DeserializationError(code, `in the key, ${reason}`, { path, cause: thrown });
}

function collect<T>(
  schema: DeserializationSchema<T>,
  message: Uint8Array,
  out: Collector<T>,
  context: MessageContext,
): void | Promise<void> {
  if (schema.collect) return schema.collect(message, out, context);
  return collectOne(schema.deserialize(message, context), out);
}

function entryType(key: TypeInformation, value: TypeInformation): TypeInformation {
  // A validator takes what was sent, and may not take its own output.
  const part = (type: TypeInformation) => Types.NULLABLE(validatorOf(type) ? Types.GENERIC : type);
  return Types.POJO({
    topic: Types.STRING,
    partition: Types.INT,
    offset: Types.SAFE_LONG,
    timestamp: Types.OPTIONAL(Types.SAFE_LONG),
    headers: Types.LIST(Types.POJO({ key: Types.STRING, value: Types.NULLABLE(Types.BYTES) })),
    key: part(key),
    value: part(value),
    tombstone: Types.BOOLEAN,
  });
}
