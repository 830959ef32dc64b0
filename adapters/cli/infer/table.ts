// The type of a CSV file's rows, from their untyped cells.
import { CsvDeserializationSchema, type Entry, type TypeInformation, Types } from "../../../mod.ts";
import { Column, type Habit, HABITS, type Readings } from "./column.ts";
import { Times } from "./times.ts";

/** Within how many bytes the reader surely finds the proof that a cell waits for. */
const PROOF_REACH = 3 << 20;

type Cells = Record<string, string | null>;

export class TableSurvey {
  readonly #options: Readonly<Record<string, unknown>>;
  readonly #columns = new Map<string, Column>();
  #header: readonly string[] = [];
  /** For rows with no names: how many cells they have. */
  readonly #widths = new Set<number>();

  constructor(options: Readonly<Record<string, unknown>>) {
    this.#options = options;
  }

  add({ record, context }: Entry<unknown>): void {
    const cells = record as Cells;
    const keys = Object.keys(cells);
    const header = this.#header = context.header as string[] ?? [];
    if (Array.isArray(record)) this.#widths.add(record.length);
    // Joined files have their header again, which a type with any number or time in it passes over.
    else if (header.length > 0 && header.every((title) => title === "" || cells[title] === title)) return;
    for (const key of keys) {
      let column = this.#columns.get(key);
      if (!column) {
        // Under a header of one name, the reader looks for no delimiter.
        const isAlone = keys.length === 1 && header.length > 0 && !this.#options.delimiter;
        const delimiter = isAlone
          ? undefined
          : String.fromCharCode(CsvDeserializationSchema.delimiterOf(context) ?? 0);
        this.#columns.set(key, column = new Column(delimiter));
      }
      column.add(cells[key], context.offset);
    }
  }

  result(): { type: TypeInformation; hasNanoseconds: boolean } {
    const anyText = this.#options.nullLiteral === undefined ? Types.STRING : Types.NULLABLE(Types.STRING);
    if (this.#widths.size > 1) return { type: Types.LIST(anyText), hasNanoseconds: false };
    // A field cannot name a column whose title is empty or repeated, but `rest` keeps those.
    const titles = Map.groupBy(this.#options.columns ? [] : this.#header, String);
    const named = [...this.#columns].filter(([key]) => titles.size === 0 || titles.get(key)?.length === 1);
    if (named.length === 0) return { type: Types.RECORD(anyText), hasNanoseconds: false };

    const columns = named.map(([, column]) => column);
    const choosers = {
      decimalMark: this.#chooser("decimalMark", columns),
      dateOrder: this.#chooser("dateOrder", columns),
    };
    const types = columns.map((column) => column.type((readings, habit) => choosers[habit](readings)));
    const fields = Object.fromEntries(named.map(([key], i) => [key, types[i]]));
    return {
      type: this.#widths.size > 0
        ? Types.ROW(...types)
        : Types.POJO(fields, named.length < this.#columns.size ? { rest: "keep" } : {}),
      hasNanoseconds: columns.some(({ dateOrder }) => dateOrder.under.some((times) => times?.hasNanoseconds)),
    };
  }

  /** Settles one habit for the file. What it returns gives a column's summary, unless that would be a guess. */
  #chooser(habit: Habit, columns: Column[]): <Summary>(readings: Readings<Summary>) => Summary | undefined {
    const given = (HABITS[habit] as readonly unknown[]).indexOf(this.#options[habit]);
    if (given >= 0) return ({ under }) => under[given];

    const provers = columns.filter((column) => column.isTyped).map((column): Readings<unknown> =>
      column[habit]
    )
      .filter(({ under, proofAt }) => proofAt !== undefined && under.some(Boolean));
    const [forFirst, forSecond] = [0, 1].map((side) =>
      provers.filter(({ under }) => (under[0] ? 0 : 1) === side)
    );
    const isSplit = forFirst.length > 0 && forSecond.length > 0;
    const firm = (side: Readings<unknown>[]) => side.filter(({ isWeak }) => !isWeak).length;
    const side = (isSplit ? firm(forSecond) > firm(forFirst) : forSecond.length > 0) ? 1 : 0;
    let provedAt = -Infinity;
    const choose = <Summary>({ under, doubtAt, isWeak }: Readings<Summary>) => {
      // The reader takes a weak cell in its first reading, whatever the rest of the file says.
      if (isWeak && (isSplit || side === 1)) return;
      return doubtAt === undefined || (!isSplit && provedAt < doubtAt + PROOF_REACH)
        ? under[side]
        : undefined;
    };
    // A column that stays text proves nothing to the reader, and others may have leant on it.
    for (;;) {
      const earliest = provers.filter((readings) => !staysText(choose(readings)))
        .reduce((at, { proofAt }) => Math.min(at, proofAt!), Infinity);
      if (earliest === provedAt) return choose;
      provedAt = earliest;
    }
  }
}

function staysText(summary: unknown): boolean {
  return summary === undefined || (summary instanceof Times && !summary.areTimes);
}
