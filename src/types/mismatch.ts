import { badMessage, clip, DeserializationError } from "../errors.ts";

/**
 * A value that does not fit its type. Decoders return it instead of throwing, so that the path is built
 * only on failure, as it passes up through each container.
 */
export class Mismatch {
  readonly path: (string | number)[] = [];
  #before: string;
  #after: string;
  #cause: unknown;

  constructor(expected: string, got: string, advice?: string) {
    this.#before = `expected ${clip(expected, 160)}`;
    this.#after = `, got ${clip(got)}${advice ? `; ${advice}` : ""}`;
  }

  /** One in a validator's own words. */
  static saying(message: string, cause?: unknown): Mismatch {
    const mismatch = new Mismatch("", "");
    mismatch.#before = message;
    mismatch.#after = "";
    mismatch.#cause = cause;
    return mismatch;
  }

  /** For one that is given out more than once, since each taker adds to its path. */
  copy(): Mismatch {
    const copy = Mismatch.saying(this.#before, this.#cause);
    copy.#after = this.#after;
    copy.path.push(...this.path);
    return copy;
  }

  /** Notes that the value sits under `key` in its container. */
  under(key: string | number): this {
    this.path.unshift(key);
    return this;
  }

  get message(): string {
    return this.#before + this.#after;
  }

  /** For a message that was read. */
  toError(): DeserializationError {
    return badMessage("invalid", this.#located(), { path: formatPath(this.path), cause: this.#cause });
  }

  /** For a record that was to be written: the caller's mistake, not a sender's. */
  toTypeError(): TypeError {
    return new TypeError(`Cannot serialize: ${this.#located()}`);
  }

  #located(): string {
    return `${this.#before} at ${clip(formatPath(this.path), 200)}${this.#after}`;
  }
}

/** Returns the value, or throws its mismatch as an `invalid` error. */
export function orThrow<T>(value: T | Mismatch): T {
  if (value instanceof Mismatch) throw value.toError();
  return value;
}

/** What was thrown below `key`, to be thrown on. */
export function under(thrown: unknown, key: string | number): unknown {
  return thrown instanceof Mismatch ? thrown.under(key) : thrown;
}

/** What a writer throws for a fault in its record. Any other error is returned as it is. */
export function asWriteError(error: unknown): unknown {
  if (error instanceof Mismatch) return error.toTypeError();
  return error instanceof DeserializationError ? new TypeError(`Cannot serialize: ${error.reason}`) : error;
}

export function formatPath(keys: readonly PropertyKey[]): string {
  return "$" + keys.map((key) => {
    if (typeof key !== "string") return `[${String(key)}]`;
    return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  }).join("");
}

/** A value as an error message shows it. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value));
  if (typeof value === "bigint") return `${value}n`;
  // By its prototype, since data may have a field named `constructor`.
  return Object(value) === value
    ? Object.getPrototypeOf(value)?.constructor?.name ?? "Object"
    : String(value);
}
