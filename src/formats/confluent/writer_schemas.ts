import { DeserializationError, type MessageContext, messageOf } from "../../errors.ts";
import { Frame } from "../../framing/frame.ts";
import { runCallback } from "../../callback_fault.ts";
import { onThisScale } from "../../weight.ts";
import { frameOf } from "../frame_of.ts";
import { SchemaCache } from "../schema_cache.ts";
import { isEncrypted, type RegisteredSchema, type SchemaRegistry } from "./registry.ts";
import { fromApicurio, hasLongId, type KafkaDetails, type SchemaId, schemaIdOf } from "./schema_id.ts";

/** The options of every schema that looks ids up. */
export interface SubjectOptions {
  /**
   * The subject that ids are looked up under, or what gives it for a topic. The default is `TOPIC-key` or
   * `TOPIC-value` for a Kafka record, and none otherwise.
   */
  readonly subject?: string | ((record: { topic: string; isKey: boolean }) => string | undefined);
}

/** One of the three formats behind Confluent's prefix. */
export interface WireFormat<Writer> {
  readonly schemaType: "AVRO" | "PROTOBUF" | "JSON";
  /** Makes what reads the messages that this schema wrote. */
  build(schema: RegisteredSchema): Writer;
  /** What a message without a prefix seems to be instead. */
  guess?(frame: Frame): string | undefined;
}

/** Finds the schema that wrote each message, and keeps what its format made of it. */
export class WriterSchemas<Writer extends object> {
  readonly #format: WireFormat<Writer>;
  readonly #registry: SchemaRegistry;
  readonly #subject: SubjectOptions["subject"];
  readonly #writers = new SchemaCache<number | string, Writer>();

  constructor(format: WireFormat<Writer>, registry: SchemaRegistry, { subject }: SubjectOptions) {
    this.#format = format;
    this.#registry = registry;
    this.#subject = subject;
  }

  /** Calls `decode` at once if the message's schema is known, and otherwise later, on a copy of the message. */
  read(
    frame: Frame,
    decode: (frame: Frame, id: SchemaId, writer: Writer) => void | Promise<void>,
  ): void | Promise<void> {
    const found = schemaIdOf(frame, this.#format.guess);
    const subject = typeof found.id === "number" ? this.#subjectOf(frame.details ?? {}) : undefined;
    const key = subject === undefined ? found.id : `${found.id} ${subject}`;
    const writer = this.#writers.get(key);
    if (writer) return decode(frame, found, writer);

    const copy = frameOf(frame.copy(), frame.details);
    return this.#fetch(found.id, subject, copy).then(onThisScale((registered) => {
      const loaded = this.#writers.get(key) ??
        this.#writers.set(key, this.#build(found.id, registered), textLength(registered));
      return decode(copy, schemaIdOf(copy), loaded);
    }));
  }

  /** Looks the message's schema up, if it is new. */
  prepare(message: Uint8Array, context?: MessageContext): void | Promise<void> {
    try {
      if (message) return this.read(frameOf(message, context), () => {});
    } catch {
      // A subclass may know what to do with a message that has no prefix.
    }
  }

  #subjectOf({ topic, isKey = false }: KafkaDetails): string | undefined {
    const subject = this.#subject;
    if (typeof subject === "string") return subject;
    if (typeof topic !== "string") return;
    return subject ? runCallback(subject, { topic, isKey }) : `${topic}-${isKey ? "key" : "value"}`;
  }

  async #fetch(id: number | string, subject: string | undefined, frame: Frame): Promise<RegisteredSchema> {
    const registry = this.#registry;
    if (typeof id === "string" && !registry.getSchemaByGuid) {
      throw new DeserializationError("unsupported", "the schema's id is a GUID, which needs getSchemaByGuid");
    }
    let registered;
    try {
      registered =
        await (typeof id === "string" ? registry.getSchemaByGuid!(id) : registry.getSchema(id, subject));
    } catch (cause) {
      if (cause instanceof DeserializationError && cause.code === "unavailable") throw cause;
      throw new DeserializationError("unavailable", `the schema registry failed to give schema ${id}`, {
        cause,
      });
    }
    if (registered) return registered;
    if (id === 0 && hasLongId(frame)) throw fromApicurio("eight bytes long");
    const under = subject === undefined ? "" : ` under the subject ${subject}`;
    throw new DeserializationError(
      "malformed",
      `the schema registry has no schema with the id ${id}${under}`,
    );
  }

  #build(id: number | string, registered: RegisteredSchema): Writer {
    const { schemaType = "AVRO" } = registered;
    if (schemaType !== this.#format.schemaType) {
      throw new DeserializationError(
        "malformed",
        `schema ${id} is ${schemaType}, not ${this.#format.schemaType}`,
      );
    }
    // From here on the message is not at fault, so it must not be set aside.
    if (isEncrypted(registered)) {
      throw new DeserializationError(
        "unsupported",
        `schema ${id} has an ENCRYPT rule, so its values are ciphertext`,
      );
    }
    try {
      return this.#format.build(registered);
    } catch (cause) {
      const reason = cause instanceof DeserializationError ? cause.reason : messageOf(cause);
      throw new DeserializationError("unsupported", `schema ${id} cannot be used: ${reason}`, { cause });
    }
  }
}

/** For a format that needs no writer's schema. Given a registry, it still learns what it cannot read. */
export function checkedBy(
  schemaType: "PROTOBUF" | "JSON",
  registry: SchemaRegistry | undefined,
  options: SubjectOptions,
): WriterSchemas<object> | undefined {
  return registry && new WriterSchemas({ schemaType, build: () => ({}) }, registry, options);
}

/** The part of a message that follows its prefix. */
export function payloadOf({ buffer, end }: Frame, { start }: SchemaId): Frame {
  return new Frame(buffer, start, end);
}

function textLength(root: RegisteredSchema): number {
  const all = new Set([root]);
  let length = 0;
  for (const { schema, references } of all) {
    length += (typeof schema === "string" ? schema : JSON.stringify(schema)).length;
    references?.forEach((reference) => all.add(reference));
  }
  return length;
}
