import { joinBytes } from "../../src/bytes/join.ts";
import { confluentPrefix, type SchemaToRegister } from "../../src/formats/confluent/mod.ts";
import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import { SchemaRegistryClient } from "./client.ts";
import type { SchemaRegistryOptions } from "./endpoint.ts";

/** Where the id in Confluent's prefix comes from: a registry, or the caller. */
export type ConfluentSerializationOptions =
  | {
    /** The registry's URL, its URL with options, or a client that several schemas share. */
    readonly registry: string | URL | SchemaRegistryOptions | SchemaRegistryClient;
    /** By convention `TOPIC-value` or `TOPIC-key`. */
    readonly subject: string;
    /** With false, the schema must be under the subject already. */
    readonly register?: boolean;
  }
  | {
    /** The id under which a registry holds the schema. No request is made. */
    readonly schemaId: number;
  };

type Write<T> = (element: T) => Uint8Array;

/** The base of the schemas that write Confluent's wire format. */
export abstract class ConfluentSerializationSchema<T> implements SerializationSchema<T> {
  readonly #connect?: () => Promise<Write<T>>;
  #write?: Write<T>;

  /** @internal `writerFor` gives what writes whole messages, once the id is known. */
  constructor(
    options: ConfluentSerializationOptions,
    describe: () => SchemaToRegister,
    writerFor: (id: number) => Write<T>,
  ) {
    if ("schemaId" in options) {
      this.#write = writerFor(options.schemaId);
      return;
    }
    const { registry, subject, register } = options;
    if (typeof subject !== "string" || !subject) {
      throw new TypeError("Give a registry and a subject, or a schemaId");
    }
    const client = registry instanceof SchemaRegistryClient ? registry : new SchemaRegistryClient(registry);
    const schema = describe();
    this.#connect = async () => writerFor(await client.getId(subject, schema, { register }));
  }

  /** Gets the schema's id from the registry, unless it is known. A `SerializationStream` calls this itself. */
  async open(): Promise<void> {
    this.#write ??= await this.#connect!();
  }

  /** Throws a TypeError, which names the field, if the record does not fit the type. */
  serialize(element: T): Uint8Array {
    if (!this.#write) throw new TypeError("Cannot serialize: await open() first, which gets the schema's id");
    return this.#write(element);
  }
}

/** Writes what `payload` does, after the prefix and any more bytes of header. */
export function prefixed<T>(
  payload: SerializationSchema<T>,
  ...header: Uint8Array[]
): (id: number) => Write<T> {
  return (id) => {
    const prefix = joinBytes([confluentPrefix(id), ...header]);
    return (element) => joinBytes([prefix, payload.serialize(element)]);
  };
}

/** A schema as JSON text. A lone word is the name of a type. */
export function schemaText(schema: string | object): string {
  return typeof schema === "string" && !/^\w+$/.test(schema) ? schema : JSON.stringify(schema);
}
