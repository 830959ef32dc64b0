// What a date does not show by itself: whether the day or the month comes first, and its century.
import { textParser } from "../../types/from_text.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { DateOrder } from "../../text/spelled_times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { SEMICOLON } from "./dialect.ts";
import { Doubt, type Habits } from "./habits.ts";
import { hasShortYear, plainDate, withFullYear } from "./local_dates.ts";
import type { CsvReadingOptions } from "./options.ts";

const YEAR_LAST = /^(?:[a-z]+,? )?(\d\d?)([-/. ]+)(\d\d?)[-/. ]+\d{4}/i;
const SERIAL_NUMBER = /^\d{5}(?:[.,]\d+)?$/;

type ReadDate = (text: string, habits: Habits) => unknown;

/** Returns what reads a date, a time or both, of `type`, from text that has no space around it. */
export function dateReader(type: TypeInformation, { dateOrder, centuryStart }: CsvReadingOptions): ReadDate {
  const read = type.shape.kind === "LOCAL_TIME" ? textParser(type)! : orderedReader(type, dateOrder);
  return (text, habits) => {
    const value = read(text, habits);
    if (!(value instanceof Mismatch)) return value;
    const plain = plainDate(text);
    if (!hasShortYear(plain)) return plain === text ? value : read(plain, habits);
    if (centuryStart !== undefined) return read(withFullYear(plain, centuryStart), habits);
    const advice = "a year needs four digits; if it comes last, set centuryStart, as to 1950";
    return new Mismatch(String(type), show(text), advice);
  };
}

function orderedReader(type: TypeInformation, order?: DateOrder): ReadDate {
  const parse = textParser(type, order)!;
  const parseDayFirst = textParser(type, "dmy")!;
  const parseMonthFirst = textParser(type, "mdy")!;

  return (text, habits) => {
    const doubt = (advice: string) => new Doubt(String(type), show(text), advice);
    if (SERIAL_NUMBER.test(text)) {
      return new Mismatch(
        String(type),
        show(text),
        "that may be a spreadsheet's serial number; format it as a date",
      );
    }
    const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
    if (order || !first || +first === +second) return parse(text);

    // Where spreadsheets write both dots and semicolons, they write the day first.
    const isDotted = separator.startsWith(".") && habits.delimiter === SEMICOLON;
    const shown = +second > 12 ? "mdy" : +first > 12 || isDotted ? "dmy" : habits.order;
    if (!shown && !habits.onTrial) {
      habits.wantsOrder = true;
      return doubt('the day or the month could come first: set dateOrder to "dmy" or "mdy"');
    }
    const value = (shown === "mdy" ? parseMonthFirst : parseDayFirst)(text);
    if (value instanceof Mismatch || shown === (habits.order ??= shown)) return value;
    return doubt(`other cells have the ${habits.order === "dmy" ? "day" : "month"} first: set dateOrder`);
  };
}
