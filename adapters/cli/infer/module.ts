// A type as the source of a module. That is both JavaScript and TypeScript, so it can be saved as either.
import { basename } from "node:path";
import type { TypeInformation } from "../../../mod.ts";
import { isComposite } from "../../../src/types/kinds.ts";
import type { Field } from "../../../src/types/shape.ts";
import { partsOf } from "../../../src/types/walk.ts";
import type { Arguments } from "../arguments.ts";
import { defuse, plural } from "../terminal.ts";
import type { Inference } from "./infer.ts";
import { type Name, namesIn } from "./names.ts";
import { noteOn } from "./notes.ts";

export function moduleOf({ type, records }: Inference, { source, options }: Arguments): string {
  // A URL may hold a secret.
  const origin = source === "-" || /^https?:/i.test(source) ? "" : ` in ${quote(basename(source))}`;
  const needs = options.map(([name, value]) => `// Read with the option ${name} = ${quote(value)}.\n`).join(
    "",
  );
  const printer = new Printer(type);
  const root = printer.line("export default ", type, ";", "");
  return `// Inferred from ${plural(records, "record")}${origin}.\n${needs}` +
    `import { Types } from "@decant/streams";\n\n${printer.declarations.join("")}${root}`;
}

/** Text from the input only ever stands in such a literal. */
function quote(text: string): string {
  return defuse(JSON.stringify(text));
}

function keyOf(name: string): string {
  // In a literal, `__proto__` sets the prototype unless it is computed.
  if (name === "__proto__") return `[${quote(name)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name);
}

class Printer {
  /** Of the types that have a name, each after those that it needs. */
  readonly declarations: string[] = [];
  readonly #nameOf: (type: TypeInformation) => Name | undefined;
  readonly #declared = new Set<Name>();
  #notes: string[] = [];

  constructor(root: TypeInformation) {
    this.#nameOf = namesIn(root);
  }

  /** A type between two texts, with the notes on whatever of it has no line of its own. */
  line(before: string, type: TypeInformation, after: string, indent: string, spell = this.#spell): string {
    const outer = this.#notes;
    this.#notes = [];
    const text = spell.call(this, type, indent);
    const comments = [...new Set(this.#notes)].map((note) => `${indent}// ${note}\n`).join("");
    this.#notes = outer;
    return `${comments}${indent}${before}${text}${after}\n`;
  }

  #spell(type: TypeInformation, indent: string): string {
    const name = this.#nameOf(type);
    if (!name) return this.#spellOut(type, indent);
    if (!this.#declared.has(name)) {
      this.#declared.add(name);
      // TypeScript cannot infer the type of a constant that refers to itself.
      const start = name.isRecursive
        ? `let ${name.text} = Types.GENERIC;\n${name.text} = `
        : `const ${name.text} = `;
      this.declarations.push(this.line(start, type, ";\n", "", this.#spellOut));
    }
    return name.text;
  }

  #spellOut(type: TypeInformation, indent: string): string {
    const { shape } = type;
    const note = noteOn(type);
    if (note) this.#notes.push(note);
    const call = (...parts: unknown[]) => `Types.${shape.kind}(${parts.join(", ")})`;
    if (shape.kind === "POJO") {
      return call(this.#fields(shape.fields, indent), ...shape.rest ? [`{ rest: "${shape.rest}" }`] : []);
    }
    switch (shape.kind) {
      case "UNION": {
        const variants = Object.entries(shape.variants).map(([name, variant]) =>
          this.line(`${keyOf(name)}: `, variant, ",", `${indent}  `, this.#spellVariant)
        );
        return call(quote(shape.tag), `{\n${variants.join("")}${indent}}`);
      }
      case "ROW":
        return call(
          `\n${shape.fields.map((field) => this.line("", field.type, ",", `${indent}  `)).join("")}${indent}`,
        );
      case "DECIMAL":
        return call(shape.precision, shape.scale);
      case "ENUM":
        return call(`[${shape.names.map(quote).join(", ")}]`);
      case "LAZY":
        return call(`() => ${this.#spell(shape.resolve(), indent)}`);
      case "OPTIONAL":
        // Only an Avro schema gives a default, and every record in its file has the field.
        if (shape.fallback !== undefined) return this.#spell(shape.inner, indent);
    }
    const parts = partsOf(shape).map(([, part]) => this.#spell(part, indent));
    return parts.length > 0 ? call(...parts) : `Types.${shape.kind}`;
  }

  /** The union adds the tag. */
  #spellVariant({ shape }: TypeInformation, indent: string): string {
    return `Types.POJO(${this.#fields(isComposite(shape) ? shape.fields.slice(1) : [], indent)})`;
  }

  #fields(fields: readonly Field[], indent: string): string {
    const lines = fields.map(({ name, type }) => this.line(`${keyOf(name)}: `, type, ",", `${indent}  `));
    return lines.length > 0 ? `{\n${lines.join("")}${indent}}` : "{}";
  }
}
