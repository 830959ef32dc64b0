/** The writing side of an R2 bucket. */
export interface WritableBucket {
  /** Stores an object, whole or not at all. Gives null if a condition failed. */
  put(key: string, body: Uint8Array, options: {
    httpMetadata: { contentType: string };
    customMetadata?: Record<string, string>;
    onlyIf?: { etagDoesNotMatch: string };
  }): Promise<unknown>;
  /** An object without its bytes, or null if there is none. */
  head(key: string): Promise<{ readonly customMetadata?: Record<string, string> } | null>;
  /** A page of the objects whose keys have the prefix, in order. */
  list(options: { prefix: string; cursor?: string }): Promise<{
    readonly objects: readonly { readonly key: string }[];
    readonly truncated: boolean;
    readonly cursor?: string;
  }>;
}
