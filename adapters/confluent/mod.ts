// What every entry point with a Confluent schema offers.
export type {
  RegisteredSchema,
  RuleSet,
  SchemaRegistry,
  SchemaToRegister,
  SubjectOptions,
} from "../../src/formats/confluent/mod.ts";
export { type ConfluentOptions, type Registry, SchemaRegistryClient } from "./client.ts";
export type { SchemaRegistryOptions } from "./endpoint.ts";
export type { ConfluentSerializationOptions } from "./serialization_schema.ts";
