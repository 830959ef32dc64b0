// What a date does not show by itself: whether the day or the month comes first, and its century.
import { textParser } from "../../types/from_text.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { DateOrder } from "../../text/spelled_times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { type Column, DAY_FIRST, MONTH_FIRST } from "./column.ts";
import { SEMICOLON } from "./dialect.ts";
import { hasShortYear, plainDate, withFullYear } from "./local_dates.ts";
import type { CsvReadingOptions } from "./options.ts";

const YEAR_LAST = /^(?:[a-z]+,? )?(\d\d?)([-/. ]+)(\d\d?)[-/. ]+\d{4}/i;
const SERIAL_NUMBER = /^\d{5}(?:[.,]\d+)?$/;

type ReadDate = (text: string, column: Column) => unknown;

/** Returns what reads a date, a time or both, of `type`, from text that has no space around it. */
export function dateReader(type: TypeInformation, { dateOrder, centuryStart }: CsvReadingOptions): ReadDate {
  const read = type.shape.kind === "LOCAL_TIME" ? textParser(type)! : orderedReader(type, dateOrder);
  return (text, column) => {
    const value = read(text, column);
    if (!(value instanceof Mismatch)) return value;
    const plain = plainDate(text);
    if (!hasShortYear(plain)) return plain === text ? value : read(plain, column);
    if (centuryStart !== undefined) return read(withFullYear(plain, centuryStart), column);
    const advice = "a year needs four digits; if it comes last, set centuryStart, as to 1950";
    return new Mismatch(String(type), show(text), advice);
  };
}

function orderedReader(type: TypeInformation, order?: DateOrder): ReadDate {
  const parse = textParser(type, order)!;
  const parseDayFirst = textParser(type, "dmy")!;
  const parseMonthFirst = textParser(type, "mdy")!;

  return (text, column) => {
    const refuse = (advice: string) => new Mismatch(String(type), show(text), advice);
    if (SERIAL_NUMBER.test(text)) {
      return refuse("that may be a spreadsheet's serial number; format it as a date");
    }
    const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
    if (order || !first || +first === +second) return parse(text);

    const shown = +first > 12 ? DAY_FIRST : +second > 12 ? MONTH_FIRST : 0;
    // Where spreadsheets write both dots and semicolons, they write the day first.
    const usual = separator.startsWith(".") && column.habits.delimiter === SEMICOLON ? DAY_FIRST : 0;
    const chosen = shown || column.orders || usual;
    if (chosen !== DAY_FIRST && chosen !== MONTH_FIRST) {
      return refuse('the day or the month could come first: set dateOrder to "dmy" or "mdy"');
    }
    const value = (chosen === DAY_FIRST ? parseDayFirst : parseMonthFirst)(text);
    if (value instanceof Mismatch) return value;
    if (column.assumedOrder && chosen !== column.orders) {
      return refuse("earlier rows of this column were read in the other order: set dateOrder");
    }
    column.orders |= chosen;
    column.assumedOrder ||= !shown;
    return value;
  };
}
