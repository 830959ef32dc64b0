// A validator judges only whole values, so its parts are shown as they were sent, where its outline says that they
// will stay so. What it transforms, coerces or replaces comes with the last value.
import { Mismatch } from "../../../types/mismatch.ts";
import type { StandardSchema } from "../../../types/standard_schema.ts";
import { definitionOf, outlineOf, publishedForms } from "../../../validators/inspect.ts";
import { fitIntegers } from "../../../validators/integers.ts";
import {
  type ContainerForm,
  type Form,
  hasType,
  type Outline,
  outline,
} from "../../../validators/outline.ts";
import { altersItself } from "../../../validators/transforms.ts";
import { type Guide, HIDDEN, type Members, once, type Variants } from "./guide.ts";

export function validatorGuide(validator: StandardSchema, untyped: Guide): Guide {
  const guides = new WeakMap<Outline, Guide>();

  function guideOf(part: Outline): Guide {
    if (!guides.has(part)) guides.set(part, buildGuide(part));
    return guides.get(part)!;
  }

  function buildGuide(part: Outline): Guide {
    if (part.schema && altersItself(part.schema)) return HIDDEN;
    const forms = part.forms();
    // In a published schema, "anything" may be what a transform makes.
    if (hasType(forms, "anything")) {
      return part.schema && forms.every(({ is }) => is === "value") ? untyped : HIDDEN;
    }
    const [arrays, objects] = ["array", "object"].map((is) =>
      forms.filter((form) => form.is === is) as ContainerForm[]
    );
    return {
      whole(text) {
        const value = /^[[{]/.test(text) ? undefined : fitIntegers(untyped.whole(text), forms);
        return !(value instanceof Mismatch) && takes(forms, value) ? value : undefined;
      },
      growsAsText: once(() =>
        forms.some((form) => form.is === "value" && form.type === "string" && !form.values)
      ),
      elements: once(() => {
        const [{ parts, rest } = {} as Partial<ContainerForm>, other] = arrays;
        return rest && !parts!.size && !other ? guideOf(rest) : undefined;
      }),
      members: once(() => objects.length > 1 ? variantsOf(objects) : objects[0] && membersOf(objects[0])),
    };
  }

  function membersOf({ parts, rest }: ContainerForm): Members {
    return (name) => {
      // Validators drop the keys that could reach a prototype.
      const part = parts.get(name) ?? (/^(__proto__|prototype|constructor)$/.test(name) ? undefined : rest);
      return part && { name, guide: guideOf(part) };
    };
  }

  function variantsOf(objects: ContainerForm[]): Variants | undefined {
    const tagsOf = ({ parts }: ContainerForm, name: string) => parts.get(name)?.forms() ?? [];
    const tag = [...objects[0].parts.keys()].find((name) =>
      objects.every((each) =>
        tagsOf(each, name).length && tagsOf(each, name).every((form) => "values" in form && form.values)
      )
    );
    if (tag === undefined) return;
    return {
      tag,
      choose(tagText) {
        const [variant, other] = objects.filter((each) => takes(tagsOf(each, tag), untyped.whole(tagText)));
        return variant && !other ? membersOf(variant) : undefined;
      },
    };
  }

  return guideOf(
    definitionOf(validator) ? outlineOf(validator) : outline(() => publishedForms(validator, "output")),
  );
}

function takes(forms: readonly Form[], value: unknown): boolean {
  const type = value === null ? "null" : typeof value;
  return forms.some((form) =>
    form.is === "value" && form.type === type && (form.values?.includes(value) ?? true)
  );
}
