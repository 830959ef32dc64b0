// What a client of a schema registry needs of Confluent's wire format.
export { ConfluentJsonSchema } from "./json_schema.ts";
export {
  isEncrypted,
  type RegisteredSchema,
  type RuleSet,
  type SchemaRegistry,
  type SchemaToRegister,
} from "./registry.ts";
export { confluentPrefix } from "./schema_id.ts";
export type { SubjectOptions } from "./writer_schemas.ts";
