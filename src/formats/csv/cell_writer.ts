// Values to the text of cells, in the spellings that the reader takes back exactly.
import { toBase64 } from "../../text/base64.ts";
import { fieldGetters } from "../../types/composite.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { writerOf as jsonWriterOf } from "../json/writer.ts";
import { type CsvOptions, demand } from "./options.ts";

/** Takes a value that is neither null nor absent. */
type Spell = (value: unknown) => string;

/** What a spreadsheet runs. Some also take the full-width signs, and some trim a cell first. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-(?:[\d.,]+(?:e[+-]?\d+)?|Infinity)$/i;
const LETTERS: Readonly<Record<string, string>> = { "\n": "n", "\r": "r" };

function refuse(expected: string, text: string, advice?: string): never {
  throw new TypeError(`Cannot serialize: ${new Mismatch(expected, show(text), advice).message}`);
}

/** Writes cells and rows in one dialect. */
export class CellWriter {
  readonly #options: CsvOptions;
  readonly #delimiter: string;
  readonly #quote: string;
  readonly #escape: string;
  readonly #escapeFormulas: boolean;
  readonly #needsQuotes: RegExp;
  readonly #needsEscape: RegExp;

  constructor(options: CsvOptions, escapeFormulas: boolean) {
    const { delimiter = ",", quote = '"', escape = "", comment = "" } = options;
    this.#options = options;
    this.#delimiter = delimiter;
    this.#quote = quote || "";
    this.#escape = escape || this.#quote;
    this.#escapeFormulas = escapeFormulas;
    const anyOf = (marks: string) => `[${marks.replace(/\W/g, "\\$&")}]`;
    const ends = `${delimiter}\r\n`;
    demand(
      !new RegExp(anyOf(ends + this.#quote)).test(options.nullLiteral ?? ""),
      "nullLiteral must hold no delimiter, quote or line break",
    );
    // Besides the syntax, whatever a reader could trim or take for a `sep=` line.
    const syntax = anyOf(ends + this.#quote + escape);
    this.#needsQuotes = new RegExp(`${syntax}|^${anyOf(comment)}|^\\s|\\s$|^sep=`, "i");
    this.#needsEscape = new RegExp(
      quote ? anyOf(quote + escape) : `${anyOf(ends + escape)}|^${anyOf(comment)}`,
      "g",
    );
  }

  /** Returns what writes a value of `type`, which may be null or absent, as a cell. */
  of(type: TypeInformation): (value: unknown) => string {
    const { nullLiteral = "" } = this.#options;
    const spell = this.#speller(type);
    const mayBeText = holdsText(type);
    const declaredText = /STRING|CHAR|ENUM/.test(unwrap(type).shape.kind);
    const mayBeMissing = unwrap(type) !== type;
    return (value) => {
      if (value === undefined) return "";
      if (value === null) return nullLiteral;
      let text = spell(value);
      // Where no type says that it is text, `-5` is the number that it looks like.
      if (mayBeText && (declaredText || !NEGATIVE_NUMBER.test(text))) text = this.#defuse(text);
      if (text && text === nullLiteral && !this.#quote) refuse("text that is not the nullLiteral", text);
      return this.#enclose(text, text === "" ? mayBeMissing : text === nullLiteral);
    };
  }

  /** A header's cell. Quotes keep a reader from taking any of it for the delimiter. */
  title(text: string): string {
    return this.#enclose(this.#defuse(text), /[,;\t|]/.test(text));
  }

  /** The cells as a row. An empty one gets quotes, so that it is not passed over as blank. */
  row(cells: readonly string[]): string {
    const empty = this.#quote + this.#quote;
    return (cells.some((cell) => cell !== "") ? cells : cells.map(() => empty)).join(this.#delimiter);
  }

  #defuse(text: string): string {
    return this.#escapeFormulas && FORMULA.test(text) ? `'${text}` : text;
  }

  #enclose(text: string, always: boolean): string {
    if (!text.isWellFormed()) refuse("text with no lone surrogate", text);
    if (!always && !this.#needsQuotes.test(text)) return text;
    const escaped = text.replace(this.#needsEscape, (mark) => {
      if (!this.#escape) refuse("text with no delimiter or line break", text, "set quote or escape");
      return this.#escape + (LETTERS[mark] ?? mark);
    });
    return this.#quote + escaped + this.#quote;
  }

  #speller(type: TypeInformation): Spell {
    const bare = unwrap(type);
    const { shape } = bare;
    if ("element" in shape) {
      const spell = this.#speller(shape.element);
      return (list) => {
        // A validator's record is not checked, and a transform may have changed it.
        if (typeof list !== "object") return this.#spellUntyped(list);
        return this.#join(Array.from(list as unknown[]), () => spell);
      };
    }
    if ("fields" in shape) {
      const getters = fieldGetters(shape);
      const spellers = shape.fields.map((field) => this.#speller(field.type));
      return (record) => this.#join(getters.map((get) => get(record)), (i) => spellers[i]);
    }
    if (/DEC|EPOCH/.test(shape.kind)) return (value) => this.#number(jsonWriterOf(bare)(value, 0));
    return (value) => this.#spellUntyped(value);
  }

  #spellUntyped(value: unknown): string {
    if (typeof value === "string") return value;
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (value instanceof Uint8Array) return toBase64(value);
    const json = jsonWriterOf(Types.GENERIC)(value, 0);
    if (typeof value === "number") return this.#number(json);
    // Dates and times are strings in JSON.
    return json.startsWith('"') ? JSON.parse(json) : json;
  }

  #number(text: string): string {
    return this.#options.decimalMark === "," ? text.replace(".", ",") : text;
  }

  #join(values: unknown[], spellerAt: (position: number) => Spell): string {
    const { arrayDelimiter = ";", nullLiteral = "" } = this.#options;
    const parts = values.map((value, i) => {
      if (value === null || value === undefined) return value === null ? nullLiteral : "";
      const text = spellerAt(i)(value);
      if (text && text === nullLiteral) refuse("an element that is not the nullLiteral", text);
      return text;
    });
    const joined = parts.join(arrayDelimiter);
    // Nothing can be escaped within a cell, so what would be read back as other parts is refused.
    const readBack = joined.split(arrayDelimiter);
    const split = parts.find((part, i) => part !== readBack[i]);
    if (split !== undefined) refuse(`an element with no ${arrayDelimiter}`, split, "set arrayDelimiter");
    if (joined === "" && parts.length === 1) refuse("a list that is more than one empty element", joined);
    return joined;
  }
}

/** Whether a cell of this type may begin with anything that a user typed. */
function holdsText(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  if ("element" in shape) return holdsText(shape.element);
  if ("fields" in shape) return shape.fields.some((field) => holdsText(field.type));
  return /STRING|CHAR|ENUM|GENERIC/.test(shape.kind);
}
