// Hot code: writes a reader for each record and list of a type, so that V8 sees one shape at every site. It
// calls the plain readers for whatever is unusual. A generated reader returns a value or gives up with
// `undefined`, and the plain decoder then reruns to write the error.
import { GeneratedCode, isPlainObject } from "../../kernel/generated_code.ts";
import { absentValue } from "../../types/check.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler, optionalOf } from "../../types/composite.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { type CollectionShape, type CompositeShape, type UnionShape, unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { Read } from "./cursor.ts";
import { Keys } from "./keys.ts";
import { NULL, skipPlainText, skipSpace, skipValue } from "../../framing/json_lexer.ts";
import { charge, ELEMENT, FIRST_PUSH } from "../../weight.ts";
import { weightOf } from "../../types/weights.ts";
import { readerOf } from "./plain.ts";
import { SCRATCH, shortcut, spelledAt } from "./shortcuts.ts";

/** V8 does not optimise a function much larger than this many fields make. */
const MAX_FIELDS = 200;

/** Returns `undefined` where code cannot be generated, as on Workers after startup. */
export function generateReader(type: TypeInformation): Read | undefined {
  const writer = new ReaderWriter();
  try {
    return writer.compile(writer.reader(type));
  } catch (error) {
    // A LAZY type may name one that is not initialised yet.
    if (!(error instanceof ReferenceError || error instanceof TypeError)) throw error;
  }
}

class ReaderWriter extends GeneratedCode {
  readonly #space = this.constant(skipSpace);

  /** The name of the function that reads a type at `cursor.at`. */
  reader(type: TypeInformation): string {
    const prologue = `const { buffer, bytes, view } = cursor; let i = cursor.at, ${SCRATCH};`;
    return this.define(type, "cursor", () => prologue + this.#body(type));
  }

  #body(type: TypeInformation): string {
    const { shape } = type;
    if (shape.kind === "UNION") return this.#union(type, shape);
    if ("element" in shape) return this.#charge(weightOf(type) + FIRST_PUSH) + this.#list(shape);
    if (isGenerated(type) && "fields" in shape) {
      const weight = shape.fields.reduce((sum, field) => sum + shortcutWeight(field.type), weightOf(type));
      return this.#charge(weight) + (shape.positional ? this.#tuple(type, shape) : this.#record(shape));
    }
    return `let value; ${this.#value(type, "value")} cursor.at = i; return value;`;
  }

  /** Reads the value at `i` into `target`. */
  #value(type: TypeInformation, target: string): string {
    const { shape } = type;
    if (shape.kind === "OPTIONAL" || shape.kind === "NAMED") return this.#value(shape.inner, target);
    if (shape.kind === "LAZY") return this.#value(shape.resolve(), target);
    if (shape.kind === "NULLABLE") {
      return `if (view.getInt32(i, true) === ${NULL}) { ${target} = null; i += 4; }
        else { ${this.#value(shape.inner, target)} }`;
    }
    const read = isGenerated(type)
      ? `if ((${target} = ${this.reader(type)}(cursor)) === undefined) return;`
      : `${target} = ${this.constant(readerOf(type))}(cursor); if (${this.#mismatched(target)}) return;`;
    return `${shortcut(shape, target, this)} { cursor.at = i; ${read} i = cursor.at; }`;
  }

  #charge(weight: number): string {
    return `${this.constant(charge)}(${weight});`;
  }

  #mismatched(name: string): string {
    return `typeof ${name} === "object" && ${name} instanceof ${this.constant(Mismatch)}`;
  }

  #skipSpace(): string {
    return `if (bytes[i] <= 32) i = ${this.#space}(bytes, i);`;
  }

  /** Runs `item` at each item of the container that `opener` begins. Its closer is two bytes higher. */
  #eachItem(opener: string, item: string): string {
    const open = opener.charCodeAt(0);
    return `if (bytes[i++] !== ${open} || ++cursor.depth > ${MAX_DEPTH}) return;
      ${this.#skipSpace()}
      if (bytes[i] !== ${open + 2}) for (;;) {
        ${item}
        if (bytes[i] !== 44) {
          ${this.#skipSpace()}
          if (bytes[i] === ${open + 2}) break;
          if (bytes[i] !== 44) return;
        }
        i++;
        ${this.#skipSpace()}
      }
      cursor.at = i + 1;
      cursor.depth--;`;
  }

  #list(shape: CollectionShape): string {
    const plain = shape.kind === "LIST" || shape.kind === "OBJECT_ARRAY";
    return `const list = ${this.emptyArray()};
      ${
      this.#eachItem(
        "[",
        `${this.#charge(ELEMENT + shortcutWeight(shape.element))} let element; ${
          this.#value(shape.element, "element")
        } list.push(element);`,
      )
    }
      return ${plain ? "list" : `${this.constant(collectionOf)}(${this.constant(shape)}, list)`};`;
  }

  #tuple(type: TypeInformation, shape: CompositeShape): string {
    const cases = shape.fields.map((field, n) => `case ${n}: ${this.#value(field.type, `f${n}`)} break;`);
    return `if (bytes[i] !== 91) { ${this.#delegate(`${this.constant(readerOf(type))}(cursor)`)} }
      let position = 0, ${variables(shape)};
      ${this.#eachItem("[", `switch (position++) { ${cases.join("\n")} default: return; }`)}
      ${this.#finish(shape)}`;
  }

  #record(shape: CompositeShape): string {
    const keys = new Keys(shape.fields.map((field) => field.wireName));
    const byInitial = Map.groupBy(keys.spellings.keys(), (n) => keys.spellings[n][1]);
    const recognise = [...byInitial].map(([initial, positions]) => {
      const tests = positions.map((n) => {
        const spelling = keys.spellings[n];
        return `if (${spelledAt(spelling)}) { i += ${spelling.length}; field = ${n}; }`;
      });
      return `case ${initial}: ${tests.join(" else ")} break;`;
    });
    const cases = shape.fields.map((field, n) => `case ${n}: ${this.#value(field.type, `f${n}`)} break;`);
    const member = `let field = -1;
      switch (bytes[i + 1]) { ${recognise.join("\n")} }
      if (field < 0 && !(bytes[i] === 34 && bytes[j = ${this.constant(skipPlainText)}(view, i + 1)] === 34)) {
        cursor.at = i;
        field = ${this.constant(keys)}.read(cursor, ${shape.fields.length});
        i = cursor.at;
      } else {
        if (field < 0) i = j + 1;
        if (bytes[i] !== 58 && bytes[i = ${this.#space}(bytes, i)] !== 58) return;
        i++;
        ${this.#skipSpace()}
      }
      switch (field) {
        ${cases.join("\n")}
        default: if ((i = ${this.constant(skipValue)}(bytes, view, i, cursor.depth)) < 0) return;
      }`;
    return `let ${variables(shape)}; ${this.#eachItem("{", member)} ${this.#finish(shape)}`;
  }

  /** Fills in what is absent and returns the record. */
  #finish(shape: CompositeShape): string {
    const { fields } = shape;
    const optionals = fields.map((field) => optionalOf(field.type));
    const absent = fields.map((field, n) => {
      if (!optionals[n]) return `if (f${n} === undefined) return;`;
      if (optionals[n].fallback === undefined) return "";
      return `if (f${n} === undefined) f${n} = ${this.constant(absentValue)}(${this.constant(field)});`;
    }).join("\n");
    if (isPlainObject(shape)) {
      return `${absent} ${this.record(fields.map(({ name }) => name))} return record;`;
    }
    return `${absent} return ${this.constant(assembler(shape))}([${variables(shape)}]);`;
  }

  /** Goes straight to the variant when the tag is the first key. The variant's reader checks any later one. */
  #union(type: TypeInformation, shape: UnionShape): string {
    const [tag] = new Keys([shape.wireTag]).spellings;
    const variants = [...shape.byTag].filter(([value]) => typeof value === "string").map(([value, variant]) =>
      `if (${spelledAt(new Keys([value as string]).spellings[0])}) return ${this.reader(variant)}(cursor);`
    );
    return `if (bytes[i++] !== 123) return;
      ${this.#skipSpace()}
      if (${spelledAt(tag)} && bytes[i += ${tag.length}] === 58) {
        i++;
        ${this.#skipSpace()}
        ${variants.join("\n")}
      }
      ${this.#delegate(`${this.constant(readerOf(type))}(cursor)`)}`;
  }

  /** Returns what a plain reader does, or gives up at its mismatch. */
  #delegate(call: string): string {
    return `const value = ${call}; return ${this.#mismatched("value")} ? undefined : value;`;
  }
}

function isGenerated({ shape }: TypeInformation): boolean {
  if ("fields" in shape) return !shape.rest && shape.fields.length > 0 && shape.fields.length <= MAX_FIELDS;
  return shape.kind === "UNION" || "element" in shape;
}

/** A shortcut charges nothing, so its container does for it. */
function shortcutWeight(type: TypeInformation): number {
  const inner = unwrap(type);
  return isGenerated(inner) ? 0 : weightOf(inner);
}

function variables({ fields }: CompositeShape): string {
  return fields.map((_, n) => `f${n}`).join(", ");
}
