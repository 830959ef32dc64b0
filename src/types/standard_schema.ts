/** The interface that Zod, Valibot, ArkType and {@link TypeInformation} share: Standard Schema, version 1. */
export interface StandardSchema<T = unknown> {
  /** What the standard asks for. */
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => StandardResult<T> | Promise<StandardResult<T>>;
    readonly types?: { readonly input: unknown; readonly output: T } | undefined;
  };
}

/** A validator's answer: the value, or what is wrong with it. */
export type StandardResult<T> =
  | { readonly value: T; readonly issues?: undefined }
  | { readonly issues: readonly StandardIssue[] };

/** One thing that a validator found wrong. */
export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** A JSON Schema, as data. */
export type JsonSchema = Record<string, unknown>;

/** What a JSON Schema is asked for with. */
export interface JsonSchemaRequest {
  /** `"draft-2020-12"`, `"draft-07"` or `"openapi-3.0"`. */
  readonly target: string;
  readonly libraryOptions?: Record<string, unknown> | undefined;
}

/** A Standard Schema that is also a Standard JSON Schema, version 1. */
export interface StandardJsonSchema<T = unknown> {
  /** What the two standards ask for. */
  readonly "~standard": StandardSchema<T>["~standard"] & {
    readonly jsonSchema: Readonly<Record<"input" | "output", (options: JsonSchemaRequest) => JsonSchema>>;
  };
}
