// Finds the field whose value says which other fields an object has.
import type { Group, Objects } from "./objects.ts";
import type { Summary } from "./summary.ts";

export interface Union {
  readonly tag: string;
  readonly variants: Map<string, Group>;
}

export function unionOf(objects: Objects): Union | undefined {
  const { groups, likelyTags, keys } = objects;
  if (groups.length < 2) return;
  for (const tag of new Set([...likelyTags, ...keys])) {
    const byName = groupsByName(groups, tag);
    if (!byName || byName.size < 2) continue;
    const isLikely = likelyTags.includes(tag);
    if (!isLikely && !decidesKeys([...byName.values()])) continue;
    const variants = new Map(Array.from(byName, ([name, own]) => [name, objects.merge(own)]));
    if (!isLikely || anyDiffer([...variants.values()])) return { tag, variants };
  }
}

/** For each value of the field, the groups that have it. Nothing, unless each group has just one. */
function groupsByName(groups: Group[], key: string): Map<string, Group[]> | undefined {
  const byName = new Map<string, Group[]>();
  for (const group of groups) {
    const summary = group.fields.get(key)?.summary;
    if (!summary?.name || !group.alwaysHas(key) || summary.hasNull || kindsOf(summary) !== "text") return;
    byName.set(summary.name, [...byName.get(summary.name) ?? [], group]);
  }
  return byName;
}

/** A field of any name needs more proof: each value comes again and again, with keys that no other value has. */
function decidesKeys(variants: Group[][]): boolean {
  const countOf = (own: Group[]) => own.reduce((sum, group) => sum + group.count, 0);
  if (variants.some((own) => countOf(own) < 2)) return false;
  return variants.some((one) =>
    [...one[0].fields.keys()].some((key) =>
      one.every((group) => group.alwaysHas(key)) &&
      variants.some((other) => other.every((group) => !group.fields.has(key)))
    )
  );
}

function anyDiffer(variants: Group[]): boolean {
  return variants.some((one) => variants.some((other) => one !== other && differs([one], [other])));
}

/** Whether `one` always has a field that `other` never has, or has as another kind of value, at any depth. */
function differs(one: Group[], other: Group[]): boolean {
  return [...one[0].fields.keys()].filter((key) => one.every((group) => group.alwaysHas(key))).some((key) => {
    const [mine, theirs] = [one, other].map((groups) =>
      groups.flatMap((group) => group.fields.get(key)?.summary ?? [])
    );
    if (theirs.length === 0) return true;
    const [myKinds, theirKinds] = [mine, theirs].map((summaries) => summaries.map(kindsOf).filter(Boolean));
    if (myKinds.length && theirKinds.length && !myKinds.some((kinds) => theirKinds.includes(kinds))) {
      return true;
    }
    const [myGroups, theirGroups] = [mine, theirs].map((all) =>
      all.flatMap((each) => each.objects?.groups ?? [])
    );
    return myGroups.length > 0 && theirGroups.length > 0 && differs(myGroups, theirGroups);
  });
}

function kindsOf({ hasBoolean, numbers, texts, others, items, objects, isFolded }: Summary): string {
  const kinds = { hasBoolean, numbers, text: texts, others, items, objects, isFolded };
  return Object.entries(kinds).filter(([, seen]) => seen).map(([kind]) => kind).join();
}
