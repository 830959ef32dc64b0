import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { Driver } from "../../src/stream/driver.ts";
import type { StreamOptions } from "../../src/stream/options.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import { type Bytes, type Carries, sourceOf } from "./body.ts";
import { Credentials, MaskingDriver } from "./credentials.ts";

/** What a compile error asks for when a route's records, as Hono's client knows them, do not fit the schema. */
export interface SchemaOfTheRoute<Sent> {
  readonly "must read what the route sends": Sent;
}

/**
 * The records in a response, request, blob, byte stream or iterable of chunks. Nothing is read until the
 * result is. A response that is not 2xx is a `remote` error.
 */
export function decode<T, Sent = never>(
  source: Bytes & { readonly status?: number & Carries<Sent> },
  schema: DeserializationSchema<T> & ([Sent] extends [T] ? unknown : SchemaOfTheRoute<Sent>),
  options?: StreamOptions<NoInfer<T>>,
): RecordStream<T> {
  const bytes = sourceOf(source, options?.idleTimeoutMs);
  try {
    if (!("status" in source)) return new RecordStream(new Driver<T>(bytes, schema, options));
    const credentials = new Credentials().addFrom(URL.parse((source as Response).url));
    return new RecordStream(new MaskingDriver(bytes, schema, options, () => credentials));
  } catch (error) {
    bytes.cancel(error);
    throw error;
  }
}
