// Values to the text of cells, in the spellings that the reader takes back exactly.
import { toBase64 } from "../../text/base64.ts";
import { toHex } from "../../text/hex.ts";
import { optionOf } from "../../types/check.ts";
import { fieldGetters } from "../../types/composite.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { optionalOf, unwrap } from "../../types/wrappers.ts";
import { writerOf as jsonWriterOf } from "../json/writer.ts";
import { NONE } from "./dialect.ts";
import { type CsvOptions, demand, nullLiteralsOf, SQL_NULL } from "./options.ts";
import { singlesIn } from "./record_form.ts";
import { namesOf } from "./scalar_readers.ts";
import { isDoubtful } from "./spelled_numbers.ts";
import { isBracketed, isNullable, suspectsNull } from "./text_readers.ts";
import { isTotalsLabel } from "./totals.ts";
import { holdsList, withCellTypes } from "./validator_form.ts";

/** Takes a value that is neither null nor absent. */
type Spell = (value: unknown) => string;

type FormulaRule = boolean | ((text: string) => boolean);

/** What a spreadsheet runs. Some also take the full-width signs, and some trim a cell first. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const SIGNED_NUMBER = /^[+-](?:\d+(?:[.,]\d+)*|[.,]\d+)(?:e[+-]?\d+)?$/i;
/** What a reader could trim, or take for a `sep=` line, a null, a byte-order mark or PostgreSQL's end of data. */
const MISLEADING = /^\s|\s$|^sep=|^\\[N.]$|\ufeff/i;
const ANY_DELIMITER = /[,;\t|]/;
/** What a reader could take for a note above the header. */
const LIKE_NOTE = /^# |^```|: /;
const LETTERS: Readonly<Record<string, string>> = { "\n": "n", "\r": "r" };

export function refuse(expected: string, text: string, advice?: string): never {
  throw new TypeError(`Cannot serialize: ${new Mismatch(expected, show(text), advice).message}`);
}

/** What a reader will have to go by. */
export interface Surroundings {
  /** Whether a header will name the columns of its type. */
  readonly named: boolean;
  readonly oneColumn: boolean;
}

/** Writes cells in one dialect. */
export class CellWriter {
  readonly delimiter: string;
  readonly #options: CsvOptions;
  readonly #quote: string;
  readonly #escape: string;
  readonly #nulls: readonly string[];
  readonly #escapeFormulas: FormulaRule;
  /** The delimiter as a reader will know it. */
  readonly #readersDelimiter: number;
  readonly #named: boolean;
  readonly #needsQuotes: RegExp;
  readonly #needsEscape: RegExp;

  constructor(options: CsvOptions, escapeFormulas: FormulaRule, { named, oneColumn }: Surroundings) {
    const { delimiter = ",", quote = '"', escape = "", comment = "" } = options;
    this.delimiter = delimiter;
    this.#options = options;
    this.#quote = quote || "";
    this.#escape = escape || this.#quote;
    this.#nulls = nullLiteralsOf(options);
    this.#escapeFormulas = escapeFormulas;
    this.#readersDelimiter = oneColumn && named && !options.delimiter ? NONE : delimiter.charCodeAt(0);
    this.#named = named;
    const anyOf = (marks: string) => `[${marks.replace(/\W/g, "\\$&")}]`;
    const ends = `${delimiter}\r\n`;
    demand(
      !new RegExp(anyOf(ends + this.#quote)).test(this.#nulls[0] ?? ""),
      "nullLiteral must hold no delimiter, quote or line break",
    );
    const syntax = `${anyOf(ends + this.#quote + escape)}|^${anyOf(comment)}`;
    this.#needsQuotes = new RegExp(`${syntax}|${MISLEADING.source}`, "i");
    this.#needsEscape = new RegExp(
      quote ? anyOf(quote + escape) : `${anyOf(ends + escape)}|^${anyOf(comment)}`,
      "g",
    );
  }

  /** Returns what writes a value of `type`, which may be null or absent, as a cell. */
  of(type: TypeInformation): (value: unknown) => string {
    const spell = this.#speller(type);
    const mayBeText = holdsText(type);
    // With no names to go by, a reader finds the delimiter in the records themselves.
    const delimiterIsOpen = !this.#named && !this.#options.delimiter;
    const checkBare = this.#bareCheck(type, "set quote or nullLiteral");
    return (value) => {
      if (value === undefined) return "";
      if (value === null) return this.#nulls[0] ?? "";
      let text = spell(value);
      if (mayBeText && typeof value !== "number") text = this.#defuse(text);
      const misleads = text === "" || this.#nulls.includes(text) ||
        (mayBeText && (isTotalsLabel(text) || (delimiterIsOpen && ANY_DELIMITER.test(text))));
      const cell = this.#enclose(text, misleads);
      // Only a quote or an escape keeps text from being null, and neither keeps a number from it.
      if (misleads && (cell === text || (text !== "" && !mayBeText))) checkBare(text);
      return cell;
    };
  }

  /** A header's cell, which may be its only one. */
  title(text: string, alone: boolean): string {
    if (/^sep=.$/i.test(text)) refuse("a title that is no sep= line", text, "set titles");
    const likeTitle = LIKE_NOTE.test(text) || (alone && !this.#named && text.includes(" "));
    return this.#enclose(this.#defuse(text), text === "" || ANY_DELIMITER.test(text) || likeTitle);
  }

  /** A cell that has been written, in quotes. */
  quoted(cell: string): string {
    return cell.startsWith(this.#quote) ? cell : this.#quote + cell + this.#quote;
  }

  #defuse(text: string): string {
    const rule = this.#escapeFormulas;
    const isFormula = rule && FORMULA.test(text) && !SIGNED_NUMBER.test(text) &&
      (rule === true || rule(text));
    return isFormula ? `'${text}` : text;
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

  /** Returns what refuses text of `type` that would be read as null or absent, where it can have no quotes. */
  #bareCheck(type: TypeInformation, advice: string): (text: string) => void {
    const nulls = this.#nulls;
    const emptyIsText = isNullable(type) ? nulls.length > 0 && !nulls.includes("") : !optionalOf(type);
    return (text) => {
      if (text === "" ? !emptyIsText : nulls.includes(text)) {
        refuse("a value that is not written as null is", text, advice);
      }
    };
  }

  #speller(type: TypeInformation, isPart = false): Spell {
    const bare = unwrap(type);
    const { shape } = bare;
    if (isScalar(shape)) {
      if (shape.kind === "HEX") return (value) => toHex(value as Uint8Array);
      if (TRAITS[shape.kind].number !== "decimal") return (value) => this.#spellUntyped(value);
      // A further zero would change a BIG_DEC's scale.
      return (value) => this.#number(jsonWriterOf(bare)(value, 0), shape.kind === "BIG_DEC" ? "E0" : "0");
    }
    if (isCollection(shape)) {
      const spell = this.#partSpeller(shape.element);
      return (list) => {
        const text = this.#join(Array.from(list as unknown[], spell));
        return isBracketed(text) ? refuse("a list that does not open and close with brackets", text) : text;
      };
    }
    if (isComposite(shape)) {
      const getters = fieldGetters(shape);
      const spellers = shape.fields.map((field) => this.#partSpeller(field.type));
      return (record) => this.#join(getters.map((get, i) => spellers[i](get(record))));
    }
    switch (shape.kind) {
      case "GENERIC": {
        const spellList = holdsList(withCellTypes(type, isPart)) && this.#speller(Types.LIST(Types.GENERIC));
        return (value) => spellList && Array.isArray(value) ? spellList(value) : this.#spellUntyped(value);
      }
      case "ANY_OF": {
        const spellers = new Map(shape.options.map((option) => [option, this.#speller(option, isPart)]));
        return (value) => spellers.get(optionOf(shape, value))!(value);
      }
      case "MAP":
      case "RECORD":
      case "EITHER":
      case "UNION":
        throw new TypeError(`A cell cannot hold ${type}`);
    }
  }

  /** For a value within a cell, where nothing can be quoted or escaped. */
  #partSpeller(type: TypeInformation): Spell {
    const spell = this.#speller(type, true);
    const checkBare = this.#bareCheck(type, "set nullLiteral");
    const suspicious = suspectsNull(type, this.#options);
    return (value) => {
      if (value === null || value === undefined) return value === null ? this.#nulls[0] ?? "" : "";
      const text = spell(value);
      checkBare(text);
      return suspicious && text === SQL_NULL ? refuse("text that is no null", text, "set nullLiteral") : text;
    };
  }

  #spellUntyped(value: unknown): string {
    if (typeof value === "string") return value;
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (value instanceof Uint8Array) return toBase64(value);
    const json = jsonWriterOf(Types.GENERIC)(value, 0);
    if (/^[-\d]/.test(json)) return this.#number(json, "0");
    // Dates and times are strings in JSON.
    return json.startsWith('"') ? JSON.parse(json) : json;
  }

  /** `padding` leaves one reading to a number such as `1.234`. */
  #number(text: string, padding: string): string {
    const { decimalMark } = this.#options;
    if (decimalMark) return text.replace(".", decimalMark);
    return isDoubtful(text, this.#readersDelimiter) ? text + padding : text;
  }

  #join(parts: string[]): string {
    const { arrayDelimiter = ";" } = this.#options;
    const joined = parts.join(arrayDelimiter);
    const readBack = joined.split(arrayDelimiter);
    const split = parts.find((part, i) => part !== readBack[i]);
    if (split !== undefined) refuse(`an element with no ${arrayDelimiter}`, split, "set arrayDelimiter");
    if (parts.length > 0 && joined.trim() === "") {
      refuse("a list that is more than one empty element", joined);
    }
    return joined;
  }
}

/** Whether a cell of this type may begin with anything that a user typed. */
function holdsText(type: TypeInformation): boolean {
  return singlesIn(type)!.some(({ shape }) =>
    TRAITS[shape.kind].text || shape.kind === "GENERIC" || namesOf(shape).length > 0
  );
}
