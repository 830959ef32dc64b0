// Schema resolution for the values that hold no others.
import { Mismatch, show } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { weightOf } from "../../types/weights.ts";
import { refinerOf, unwrap } from "../../types/wrappers.ts";
import { charge, FLOAT, TIME } from "../../weight.ts";
import { scalarTypeOf } from "./natural_type.ts";
import { describeNode, type EnumNode, type ScalarNode } from "./node.ts";
import { scalarReader, throwingParser } from "./scalars.ts";
import { type Step, throwMismatch } from "./steps.ts";

/** What turns a map's keys into values of `wrapped`, if it has a text form. */
export function keyParser(wrapped: TypeInformation): ((text: string) => unknown) | undefined {
  const type = unwrap(wrapped).shape.kind === "GENERIC" ? Types.STRING : unwrap(wrapped);
  const [parse, refine, weight] = [throwingParser(type), refinerOf(wrapped), weightOf(type)];
  return parse && ((text) => {
    charge(weight);
    return refine ? throwMismatch(refine(parse(text))) : parse(text);
  });
}

export function scalarStep(
  writer: ScalarNode,
  reader: ScalarNode,
  wanted: TypeInformation,
): Step | undefined {
  // The reader says whether the value has a logical type, but only the writer knows its unit or scale.
  const logical = reader.logical && (writer.logical ?? reader.logical);
  const asWritten = wanted.shape.kind === "GENERIC" && (reader.type !== "long" || logical);
  const type = asWritten ? scalarTypeOf(reader) : wanted;
  const read = scalarReader({ ...writer, logical }, type);
  // What is still GENERIC here is a duration or a long.
  return read && { read, weight: type.shape.kind !== "GENERIC" ? weightOf(type) : logical ? TIME : FLOAT };
}

/** What each of Avro's symbols is as `type`, if that takes symbols at all. */
function symbolReader({ shape }: TypeInformation): ((symbol?: string) => unknown) | undefined {
  if (shape.kind === "GENERIC" || shape.kind === "STRING") return (symbol) => symbol;
  if (shape.kind === "ENUM") return (symbol) => shape.names.find((name) => name === symbol) ?? shape.other;
  if (shape.kind !== "LITERAL" || (!shape.open && typeof shape.value !== "string")) return;
  return (symbol) => shape.open || symbol === shape.value ? shape.value : undefined;
}

export function enumStep(writer: EnumNode, reader: EnumNode, type: TypeInformation): Step | undefined {
  const valueOf = symbolReader(type);
  if (!valueOf) return;
  const known = new Set(reader.symbols);
  const fallback = reader.symbols.find((symbol) => symbol === reader.default);
  const symbols = writer.symbols.map((symbol) => valueOf(known.has(symbol) ? symbol : fallback));
  const takesAny = type.shape.kind === "GENERIC" || type.shape.kind === "STRING";
  const expected = takesAny ? `a symbol of the reader's ${describeNode(reader)}` : type;
  return {
    parts: { form: "enum", symbols },
    read(input): unknown {
      const index = input.index(symbols.length, "symbol");
      const symbol = symbols[index];
      if (symbol === undefined) throw new Mismatch(String(expected), show(writer.symbols[index]));
      return symbol;
    },
  };
}
