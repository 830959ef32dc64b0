// Matches a header's cells to a type's fields.
import { clip, DeserializationError } from "../../errors.ts";
import { optionalOf } from "../../types/wrappers.ts";
import { formatPath, show } from "../../types/mismatch.ts";
import type { Field } from "../../types/shape.ts";
import { type CsvOptions, titleOf } from "./options.ts";
import { NO_CELL } from "./table.ts";
import { fold } from "./scalar_readers.ts";

/** How well a row names the fields. */
export interface Match {
  /** For each field, the position of its cell, or `NO_CELL`. */
  readonly positions: number[];
  /** How many fields it names. */
  readonly found: number;
  /** The fields that it must name, and does not. */
  readonly missing: readonly Field[];
  /** A field that it names twice. */
  readonly repeated?: Field;
}

/** `First Name`, `first_name` and `firstName` are all one. */
export function simplify(name: string): string {
  if (/^[a-z\d]*$/i.test(name)) return name.toLowerCase();
  const folded = fold(name);
  return folded.replace(/[\s_-]|\u200b/g, "") || folded;
}

export class FieldNames {
  readonly #fields: readonly Field[];
  readonly #titles: readonly string[];
  readonly #simplified: readonly string[];
  readonly #known: ReadonlyMap<string, readonly Field[]>;

  constructor(fields: readonly Field[], options: CsvOptions) {
    this.#fields = fields;
    this.#titles = fields.map((field) => titleOf(field.name, options, field.wireName).trim());
    this.#simplified = this.#titles.map(simplify);
    this.#known = Map.groupBy(fields, (_, i) => this.#simplified[i]);
  }

  match(header: readonly string[]): Match {
    const named = header.map((title, cell) => ({ title, cell, simplified: simplify(title) }))
      .filter(({ simplified }) => this.#known.has(simplified));
    const alike = Map.groupBy(named, ({ simplified }) => simplified);
    let repeated;
    const positions = this.#fields.map((field, i) => {
      const cells = alike.get(this.#simplified[i]) ?? [];
      const exact = cells.filter(({ title }) => title === this.#titles[i]);
      // A column in another spelling is this field's only if no other field could claim it.
      const chosen = exact.length > 0 || this.#known.get(this.#simplified[i])!.length > 1 ? exact : cells;
      if (chosen.length > 1) repeated = field;
      return chosen[0]?.cell ?? NO_CELL;
    });
    const absent = this.#fields.filter((_, i) => positions[i] === NO_CELL);
    const missing = absent.filter((field) => !optionalOf(field.type));
    return { positions, found: positions.length - absent.length, missing, repeated };
  }

  /** Why a row that does not name each field once cannot be the header. */
  explain(header: readonly string[], { found, missing, repeated }: Match): DeserializationError {
    const title = (field: Field) => show(this.#titles[this.#fields.indexOf(field)]);
    const list = (fields: readonly Field[]) => clip(fields.map(title).join(", "), 200);
    const has = clip(header.map(show).join(", "), 300);
    let reason;
    if (found === 0) {
      reason = `no header names the columns ${list(this.#fields)}; the first row has ${has}. ` +
        "Set header to false if there is none, or else titles, delimiter or skipRows";
    } else if (missing.length > 0) {
      reason = `the header lacks ${list(missing)}; it has ${has}. ` +
        "Set titles if a column has another name, or skipRows if the header is further down, " +
        "or make the field OPTIONAL";
    } else {
      reason = `the header has two columns for ${title(repeated!)}: set columns, with header set to true`;
    }
    const field = missing[0] ?? repeated;
    return new DeserializationError("invalid", reason, { path: field && formatPath([field.wireName]) });
  }
}
