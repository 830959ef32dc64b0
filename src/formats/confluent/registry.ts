/** A schema, with those whose named types it uses. */
export interface RegisteredSchema {
  /** The schema itself, as text or in its parsed form. */
  readonly schema: string | object;
  /** `"AVRO"`, the default, or another of Confluent's names, such as `"PROTOBUF"`. */
  readonly schemaType?: string;
  /** The schemas that it refers to. */
  readonly references?: readonly RegisteredSchema[];
  /** What Confluent's serializers do to each value that they write with it. */
  readonly ruleSet?: RuleSet | null;
}

/** A schema on its way to a registry. */
export interface SchemaToRegister {
  /** Its format. */
  readonly schemaType: "AVRO" | "PROTOBUF" | "JSON";
  /** Its text. */
  readonly schema: string;
  /** The schemas that it imports by `name`. Each goes under that name as its subject. */
  readonly references?: readonly (SchemaToRegister & { readonly name: string })[];
}

/** The rules that act on a value's fields, and those that act on its bytes. */
export type RuleSet = {
  readonly [Phase in "domainRules" | "encodingRules"]?:
    | readonly { readonly type?: string | null; readonly disabled?: boolean | null }[]
    | null;
};

/** Where writers' schemas come from. */
export interface SchemaRegistry {
  /**
   * The schema with this id, or `undefined` if the registry is sure that it has none. A rejection is an outage:
   * it ends the stream with an `unavailable` error, and the next stream asks again. An id is unique only within
   * a context, and `subject` says which.
   */
  getSchema(id: number, subject?: string): Promise<RegisteredSchema | undefined>;
  /** The same for a message that names its schema by a GUID. */
  getSchemaByGuid?(guid: string): Promise<RegisteredSchema | undefined>;
}

/** Whether what is written with this schema is ciphertext, in some fields or as a whole. */
export function isEncrypted({ ruleSet }: RegisteredSchema): boolean {
  const rules = [...ruleSet?.domainRules ?? [], ...ruleSet?.encodingRules ?? []];
  return rules.some(({ type, disabled }) => !disabled && /^ENCRYPT/i.test(type ?? ""));
}
