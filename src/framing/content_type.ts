/** The one type that a Content-Type header comes to. Of several, the last wins, as in the Fetch standard. */
export function lastContentType(header = ""): string | undefined {
  if (!/[,"]/.test(header)) return isConcrete(header) ? header.trim() : undefined;
  const types = header.match(/(?:[^,"]|"[^"]*")+/g)?.filter(isConcrete);
  const last = types?.at(-1);
  // A type that is repeated keeps its charset.
  return (types?.findLast((type) => mediaTypeOf(type) === mediaTypeOf(last) && charsetOf(type)) ?? last)
    ?.trim();
}

function isConcrete(contentType: string): boolean {
  return /^[^*]+\/[^*]+$/.test(mediaTypeOf(contentType));
}

/** The type without its parameters, in lower case. */
export function mediaTypeOf(contentType = ""): string {
  return contentType.split(";")[0].trim().toLowerCase();
}

export function charsetOf(contentType = ""): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType)?.[1];
}
