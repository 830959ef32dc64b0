import { DeserializationError } from "../../src/errors.ts";
import {
  isEncrypted,
  type RegisteredSchema,
  type RuleSet,
  type SchemaRegistry,
  type SchemaToRegister,
  type SubjectOptions,
} from "../../src/formats/confluent/mod.ts";
import { SchemaCache } from "../../src/formats/schema_cache.ts";
import type { SchemaOptions } from "../../src/schema/format_schema.ts";
import type { TypeInformation } from "../../src/types/type_information.ts";
import { Types } from "../../src/types/types.ts";
import { Endpoint, type SchemaRegistryOptions } from "./endpoint.ts";
import { SharedWork } from "./shared_work.ts";

/** A registry's URL, its URL with options, or a client that several schemas share. */
export type Registry = string | URL | SchemaRegistryOptions | SchemaRegistry;

/** The options of a schema that reads without its writer's: JSON or protobuf. */
export interface ConfluentOptions<T> extends SchemaOptions<T>, SubjectOptions {
  /** With it, each id is looked up, so that a schema of another format or one that encrypts is refused. */
  readonly registry?: Registry;
}

/** The parts of a registry's answer that are used. */
interface Answer {
  readonly schema: string;
  readonly schemaType?: string | null;
  readonly subject?: string | null;
  readonly references?: { readonly subject: string; readonly version: number }[] | null;
  readonly ruleSet?: RuleSet | null;
}

const MAX_REFERENCES = 1000;
/** A subject outside the default context starts with the context's name. */
const CONTEXT = /^:\.[^:]*:/;

/**
 * Fetches and registers schemas in a Confluent Schema Registry. It keeps the schemas, never a failure, and
 * concurrent lookups of one schema make one request. One client at module level serves all of a Worker's requests.
 */
export class SchemaRegistryClient implements SchemaRegistry {
  readonly #endpoint: Endpoint;
  readonly #answers = new SchemaCache<string, Answer>();
  readonly #requests = new SharedWork<Answer | undefined>();
  readonly #answerType = answerType();

  /** Takes the registry's URL, alone or with options. */
  constructor(registry: string | URL | SchemaRegistryOptions) {
    this.#endpoint = new Endpoint(
      typeof registry === "string" || registry instanceof URL ? { url: registry } : registry,
    );
  }

  /** The schema with its references, or `undefined` if the id is unknown. Any other failure is `unavailable`. */
  async getSchema(id: number, subject?: string): Promise<RegisteredSchema | undefined> {
    const answer = await this.#get(
      `/schemas/ids/${id}${subject ? `?subject=${encodeURIComponent(subject)}` : ""}`,
    );
    return answer && this.#withReferences(answer, subject, new Map());
  }

  /** The same, for the GUID that a message may have in place of an id. */
  async getSchemaByGuid(guid: string): Promise<RegisteredSchema | undefined> {
    const answer = await this.#get(`/schemas/guids/${encodeURIComponent(guid)}`);
    return answer && this.#withReferences(answer, undefined, new Map());
  }

  /** The id to write with. The schema is added to the subject if it is new there, unless `register` is false. */
  async getId(subject: string, schema: SchemaToRegister, { register = true } = {}): Promise<number> {
    const id = await this.#submit(subject, schema, register, "id");
    // A new version inherits its subject's rules, and readers would take plain text for ciphertext.
    const registered = await this.getSchema(id, subject);
    if (!registered || !isEncrypted(registered)) return id;
    throw new DeserializationError(
      "unsupported",
      `the subject ${subject} has an ENCRYPT rule, and nothing here encrypts`,
    );
  }

  async #submit(
    subject: string,
    { schema, schemaType, references: imports = [] }: SchemaToRegister,
    register: boolean,
    wanted: "id" | "version",
  ): Promise<number> {
    const references = [];
    for (const imported of imports) {
      const { name } = imported;
      const version = await this.#submit(inContextOf(subject, name), imported, register, "version");
      references.push({ name, subject: name, version });
    }
    const path = `/subjects/${encodeURIComponent(subject)}`;
    // Old registries know only Avro, and refuse the other two keys.
    const body = {
      schema,
      ...schemaType !== "AVRO" && { schemaType },
      ...imports.length > 0 && { references },
    };
    if (register) {
      const added = await this.#endpoint.ask(`${path}/versions`, Types.POJO({ id: Types.INT }), body);
      if (added && wanted === "id") return added.id;
    }
    const found = await this.#endpoint.ask(path, Types.POJO({ id: Types.INT, version: Types.INT }), body);
    if (found) return found[wanted];
    throw this.#endpoint.unavailable(path, "this schema is not registered under that subject");
  }

  /** `seen` has each reference by its path, and `undefined` for those that led here. */
  async #withReferences(
    answer: Answer,
    askedUnder: string | undefined,
    seen: Map<string, RegisteredSchema | undefined>,
  ): Promise<RegisteredSchema> {
    const references = [];
    for (const { subject: name, version } of answer.references ?? []) {
      const subject = inContextOf(CONTEXT.test(answer.subject ?? "") ? answer.subject! : askedUnder, name);
      // A version that has been soft-deleted still describes the messages that were written with it.
      const path = `/subjects/${encodeURIComponent(subject)}/versions/${version}?deleted=true`;
      if (!seen.has(path) && seen.size < MAX_REFERENCES) {
        seen.set(path, undefined);
        const referred = await this.#get(path);
        if (!referred) throw this.#endpoint.unavailable(path, "a schema refers to it, but it is gone");
        seen.set(path, await this.#withReferences(referred, subject, seen));
      }
      const reference = seen.get(path);
      if (!reference) {
        throw this.#endpoint.unavailable(
          path,
          `the references form a cycle, or are more than ${MAX_REFERENCES}`,
        );
      }
      references.push(reference);
    }
    const { schema, schemaType, ruleSet } = answer;
    return { schema, schemaType: schemaType ?? "AVRO", references, ...ruleSet && { ruleSet } };
  }

  async #get(path: string): Promise<Answer | undefined> {
    return this.#answers.get(path) ?? await this.#requests.run(path, async () => {
      const answer = await this.#endpoint.ask(path, this.#answerType);
      return answer && this.#answers.set(path, answer, answer.schema.length);
    });
  }
}

/** The client that a `registry` option stands for. */
export function clientOf(registry: Registry): SchemaRegistry {
  return "getSchema" in Object(registry)
    ? registry as SchemaRegistry
    : new SchemaRegistryClient(registry as Exclude<Registry, SchemaRegistry>);
}

/** A reference that names no context is in that of the schema which has it. */
function inContextOf(parent: string | undefined, subject: string): string {
  return CONTEXT.test(subject) ? subject : (CONTEXT.exec(parent ?? "")?.[0] ?? "") + subject;
}

function answerType(): TypeInformation<Answer> {
  const { BOOLEAN, INT, LIST, POJO, STRING } = Types;
  const maybe = <T>(type: TypeInformation<T>) => Types.OPTIONAL(Types.NULLABLE(type));
  const rules = maybe(LIST(POJO({ type: maybe(STRING), disabled: maybe(BOOLEAN) })));
  return POJO({
    schema: STRING,
    schemaType: maybe(STRING),
    subject: maybe(STRING),
    references: maybe(LIST(POJO({ subject: STRING, version: INT }))),
    ruleSet: maybe(POJO({ domainRules: rules, encodingRules: rules })),
  });
}
