/** What reading and writing CSV have in common. */
export interface CsvOptions {
  /** Whether there is a header row. The default is true where the fields have names. */
  readonly header?: boolean;
  /** The field of each column, in the columns' order. In reading, a name that is no field skips its column. */
  readonly columns?: readonly string[];
  /** The header's text for each field that goes by another name there, as in `{ zip: "Postal code" }`. */
  readonly titles?: Readonly<Record<string, string>>;
  /** What separates cells. Reading finds a comma, semicolon, tab or pipe by itself; writing uses a comma. */
  readonly delimiter?: string;
  /** What encloses a cell, or false for nothing. The default is `"`. */
  readonly quote?: string | false;
  /** What takes the special meaning from the next character, such as a backslash. There is none by default. */
  readonly escape?: string;
  /** What begins a line that is a comment, such as `#`. There is none by default. */
  readonly comment?: string;
  /**
   * The text that stands for null, such as `N/A`, or a list of them, whose first is written. With it, an empty
   * cell of text is empty text, unless the list has `""`.
   */
  readonly nullLiteral?: string | readonly string[];
  /** What separates the parts of a list or of a nested record within a cell. The default is `;`. */
  readonly arrayDelimiter?: string;
  /** What comes before a number's fraction. Reading goes by what the file proves; writing uses a point. */
  readonly decimalMark?: "." | ",";
}

/** How CSV is read. */
export interface CsvReadingOptions extends CsvOptions {
  /** A `TextDecoder` label. The default is the charset of the source's Content-Type, or else UTF-8. */
  readonly encoding?: string;
  /** Whether the day or the month comes first in `03/04/2026`. By default, what the file proves. */
  readonly dateOrder?: "dmy" | "mdy";
  /** With 1950, a date that ends in a year of two digits lies in 1950 to 2049. By default it is an error. */
  readonly centuryStart?: number;
  /** Whether spaces around text are dropped. By default they are if the header has one after each delimiter. */
  readonly trim?: boolean;
  /** How many rows, blank ones too, are passed over before the header or the first record. */
  readonly skipRows?: number;
  /** What to do with a last row of totals, such as `Total,,1250`. By default it is an error. */
  readonly totals?: "keep" | "skip";
}

/** How PostgreSQL's text format and MySQL write null. */
export const SQL_NULL = "\\N";

export function nullLiteralsOf({ nullLiteral = [] }: CsvOptions): readonly string[] {
  return Array.isArray(nullLiteral) ? nullLiteral : [nullLiteral as string];
}

export function demand(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new TypeError(`Cannot make the CSV schema: ${problem}`);
}

/** Whether `text` can be a delimiter, or another part of the syntax. */
export function isMark(text: unknown): boolean {
  return typeof text === "string" && /^[^\0\n\r\da-z\x80-\uffff]$/i.test(text);
}

/** Throws a TypeError for options that cannot work. */
export function checkCsvOptions(options: CsvReadingOptions): void {
  const { delimiter, quote = '"', comment, columns, arrayDelimiter, decimalMark = "." } = options;
  // A quote that escapes itself is what CSV does anyway.
  const escape = options.escape === quote ? undefined : options.escape;
  const marks = Object.entries({ delimiter, quote, escape, comment })
    .filter(([, mark]) => mark !== undefined && mark !== false);
  for (const [name, mark] of marks) {
    demand(isMark(mark), `${name} must be one ASCII character that is no letter, digit or line break`);
  }
  demand(
    new Set(marks.map(([, mark]) => mark)).size === marks.length,
    "delimiter, quote, escape and comment must differ",
  );
  demand(nullLiteralsOf(options).every((text) => typeof text === "string"), "nullLiteral must be text");
  demand(arrayDelimiter !== "", "arrayDelimiter must not be empty");
  demand(decimalMark === "." || decimalMark === ",", 'decimalMark must be "." or ","');
  const { dateOrder = "dmy", centuryStart = 1950, skipRows = 0, totals = "keep" } = options;
  demand(totals === "keep" || totals === "skip", 'totals must be "keep" or "skip"');
  demand(dateOrder === "dmy" || dateOrder === "mdy", 'dateOrder must be "dmy" or "mdy"');
  demand(
    Number.isInteger(centuryStart) && centuryStart >= 1000 && centuryStart <= 9900,
    "centuryStart must be a year from 1000 to 9900",
  );
  demand(Number.isInteger(skipRows) && skipRows >= 0, "skipRows must be a whole number");
  demand(columns === undefined || (Array.isArray(columns) && columns.length), "columns must list some names");
}

/** The header's text for a field. */
export function titleOf(name: string, { titles }: CsvOptions, wireName: string = name): string {
  return titles && Object.hasOwn(titles, name) ? titles[name] : wireName;
}
