/** The one type that a Content-Type header comes to. Of several, the last wins, as in the Fetch standard. */
export function lastContentType(header = ""): string | undefined {
  const types = header.match(/(?:[^,"]|"[^"]*")+/g)?.filter((type) =>
    /^[^*]+\/[^*]+$/.test(mediaTypeOf(type))
  );
  const last = types?.at(-1);
  // A type that is repeated keeps its charset.
  return (types?.findLast((type) => mediaTypeOf(type) === mediaTypeOf(last) && charsetOf(type)) ?? last)
    ?.trim();
}

/** The type without its parameters, in lower case. */
export function mediaTypeOf(contentType = ""): string {
  return contentType.split(";")[0].trim().toLowerCase();
}

export function charsetOf(contentType = ""): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType)?.[1];
}
