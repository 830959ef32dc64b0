// From a summary to the narrowest type that reads all of its values and loses nothing.
import { type TypeInformation, Types } from "../../../mod.ts";
import { noted } from "./notes.ts";
import type { Group, Objects } from "./objects.ts";
import type { Summary } from "./summary.ts";
import { unionOf } from "./unions.ts";

/** A key that is data: a number, a date, an address, a hash or a UUID. */
const LIKE_ID = /^-?\d|^[\da-f-]{16,}$/i;

/** `isText` says that numbers came as digits, and not as floats. */
export function typeOfSummary(root: Summary, isText: boolean): TypeInformation {
  function typeOf(summary: Summary): TypeInformation {
    const itself = Types.LAZY(() => type);
    const options = summary.isFolded ? [Types.LIST(itself), Types.RECORD(itself)] : containersOf(summary);
    const type = choiceOf(summary, options);
    return type;
  }

  function containersOf({ items, objects }: Summary): TypeInformation[] {
    return [...items ? [Types.LIST(typeOf(items))] : [], ...objects ? [typeOfObjects(objects)] : []];
  }

  function choiceOf(summary: Summary, containers: TypeInformation[]): TypeInformation {
    const { texts, hasBoolean, numbers, others = [], hasNull } = summary;
    const natives = Array.from(others, (kind) => Types[kind as "GENERIC"]);
    const rest = [
      ...hasBoolean ? [Types.BOOLEAN] : [],
      ...numbers ? [texts ? numbers.typeBesideText(isText) : numbers.type(isText)] : [],
      ...containers,
    ];
    // Text comes first, and as `STRING`, since the types of numbers and times read more than their own values.
    const options = [...texts ? [rest.length > 0 ? Types.STRING : texts.type()] : [], ...rest, ...natives];
    if (options.includes(Types.GENERIC) || (natives.length > 0 && options.length > 1)) return Types.GENERIC;
    const type = options.length > 1 ? Types.ANY_OF(...options) : options[0] ??
      noted(
        Types.STRING,
        hasNull ? "Always null, so its type is a guess." : "Always empty, so its type is a guess.",
      );
    return hasNull ? Types.NULLABLE(type) : type;
  }

  function typeOfObjects(objects: Objects): TypeInformation {
    const union = unionOf(objects);
    if (union) {
      const variants = Array.from(union.variants, ([name, group]) => [name, pojoOf(group, union.tag)]);
      return Types.UNION(union.tag, Object.fromEntries(variants));
    }
    const areMaps = objects.areSparse || [...objects.keys].every((key) => LIKE_ID.test(key));
    return areMaps ? Types.RECORD(typeOf(objects.allValues())) : pojoOf(objects.merge(objects.groups));
  }

  function pojoOf(group: Group, tag?: string): TypeInformation {
    const fields = [...group.fields].filter(([key]) => key !== tag).map(([key, { summary }]) => {
      const type = typeOf(summary);
      return [key, group.alwaysHas(key) ? type : Types.OPTIONAL(type)];
    });
    return Types.POJO(Object.fromEntries(fields));
  }
  return typeOf(root);
}
