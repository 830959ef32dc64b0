// The one place that makes code. A format writes the source of its fast decoder, and this compiles it.
import { plainObjectClass } from "../types/composite.ts";
import type { CompositeShape } from "../types/shape.ts";

/** Makes each source unique. V8 shares what it learns among programs of the same text, which slows them all. */
let programs = 0;

/**
 * The source must hold only numbers and names that its writer made up. Whatever comes from a type or a schema
 * goes through `constant`, and so can never become code.
 */
export class GeneratedCode {
  readonly #constants = new Map<unknown, string>();
  readonly #functions = new Map<unknown, { name: string; parameters: string; body: () => string }>();

  /** The name under which the generated code sees a value. */
  constant(value: unknown): string {
    if (!this.#constants.has(value)) this.#constants.set(value, `k${this.#constants.size}`);
    return this.#constants.get(value)!;
  }

  /** The name of the function for `key`. Its body is written later, so that a deep type takes no stack. */
  define(key: unknown, parameters: string, body: () => string): string {
    if (!this.#functions.has(key)) {
      this.#functions.set(key, { name: `read${this.#functions.size}`, parameters, body });
    }
    return this.#functions.get(key)!.name;
  }

  /** Source that makes `record`, a plain object, from each variable that is not `undefined`. */
  record(
    names: readonly string[],
    variableOf = (position: number): string => `f${position}`,
    Plain: new () => object = plainObjectClass(names),
  ): string {
    const stores = names.map((name, n) => {
      return `if (${variableOf(n)} !== undefined) record[${this.constant(name)}] = ${variableOf(n)};`;
    });
    return `const record = new ${this.constant(Plain)}(); ${stores.join("")}`;
  }

  /** The function called `main`, or `undefined` where code cannot be generated, as on Workers after startup. */
  compile<F>(main: string): F | undefined {
    // A body may define more functions, which the iterator then reaches too.
    const functions = Array.from(
      this.#functions.values(),
      ({ name, parameters, body }) => `function ${name}(${parameters}) { ${body()} }\n`,
    );
    // Destructuring would compile to far more code.
    const constants = Array.from(this.#constants.values(), (name, n) => `const ${name} = values[${n}];`).join(
      "",
    );
    try {
      const source = `"use strict"; // ${programs++}\n${constants}${functions.join("")}return ${main};`;
      return new Function("values", source)([...this.#constants.keys()]);
    } catch (error) {
      if (!(error instanceof EvalError)) throw error;
    }
  }
}

/** Whether {@link GeneratedCode.record} can make the type's values. */
export function isPlainObject(shape: CompositeShape): boolean {
  return shape.kind === "POJO" && !shape.class && !shape.fields.some((field) => field.name === "__proto__");
}
