import { ConfluentJsonSchema } from "../../src/formats/confluent/mod.ts";
import { JsonSerializationSchema } from "../../src/formats/json/serialization_schema.ts";
import { type TypeLike, typeOf } from "../../src/types/type_like.ts";
import { clientOf, type ConfluentOptions } from "./client.ts";
import {
  type ConfluentSerializationOptions,
  ConfluentSerializationSchema,
  prefixed,
  schemaText,
} from "./serialization_schema.ts";

/** Reads what Confluent's JSON Schema serializers write: a schema's id, and then JSON. */
export class ConfluentJsonDeserializationSchema<T> extends ConfluentJsonSchema<T> {
  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, options: ConfluentOptions<NoInfer<T>> = {}) {
    super(type, options.registry ? clientOf(options.registry) : undefined, options);
  }
}

/** Options for {@link ConfluentJsonSerializationSchema}. */
export type ConfluentJsonSerializationOptions = ConfluentSerializationOptions & {
  /** The JSON Schema to register or look up, as text or parsed. The default is the type's own. */
  readonly schema?: string | object;
};

/** Writes each record as JSON, after the id of its JSON Schema. */
export class ConfluentJsonSerializationSchema<T> extends ConfluentSerializationSchema<T> {
  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, options: ConfluentJsonSerializationOptions) {
    super(options, () => {
      // Draft 7 is the one that every registry knows.
      const { schema = typeOf(type)["~standard"].jsonSchema.output({ target: "draft-07" }) } = options;
      return { schemaType: "JSON", schema: schemaText(schema) };
    }, prefixed(new JsonSerializationSchema(type)));
  }
}
