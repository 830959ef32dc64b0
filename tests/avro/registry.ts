// A schema registry on loopback, with the lookups, the registration and the error codes of Confluent's documented API.
import { serveOnDeno } from "../support/runtimes.ts";

export interface Entry {
  readonly id: number;
  readonly guid?: string;
  /** Parsed, or with `isText` as it was registered. */
  readonly schema: unknown;
  readonly isText?: boolean;
  readonly ruleSet?: object;
  readonly schemaType?: string;
  readonly subject?: string;
  readonly version?: number;
  readonly softDeleted?: boolean;
  readonly references?: { name: string; subject: string; version: number }[];
}

/** It may answer in the registry's place, or only delay it. */
export type Interference = (request: Request) => Response | void | Promise<Response | void>;

function answer(body: object, status = 200): Response {
  return Response.json(body, {
    status,
    headers: { "content-type": "application/vnd.schemaregistry.v1+json" },
  });
}

export const failure = (status: number, code: number, message: string) =>
  answer({ error_code: code, message }, status);

const contextOf = (subject = "") => /^:\.[^:]*:/.exec(subject)?.[0] ?? "";
const textOf = ({ schema, isText }: Entry) => isText ? schema : JSON.stringify(schema);

/** An id is looked for under its subject, in whichever context has that, and then in the subject's context. */
function byId(entries: Entry[], id: number, asked: string): Entry | undefined {
  const withId = entries.filter((each) => each.id === id);
  return withId.find(({ subject }) => subject === asked) ??
    withId.find(({ subject }) => subject === contextOf(subject) + asked) ??
    withId.find(({ subject }) => contextOf(subject) === contextOf(asked));
}

function found(entry: Entry): Response {
  const { id, guid, subject, version, schemaType, references, ruleSet } = entry;
  return answer({ id, guid, subject, version, schemaType, references, ruleSet, schema: textOf(entry) });
}

function lookUp(entries: Entry[], { pathname, searchParams }: URL): Response {
  const [, id] = /^\/schemas\/ids\/(\d+)$/.exec(pathname) ?? [];
  const [, guid] = /^\/schemas\/guids\/([\da-f-]{36})$/.exec(pathname) ?? [];
  if (id || guid) {
    const entry = id
      ? byId(entries, Number(id), searchParams.get("subject") ?? "")
      : entries.find((each) => each.guid === guid);
    return entry ? found(entry) : failure(404, 40403, `Schema ${id ?? guid} not found`);
  }
  const [, subject, version] = /^\/subjects\/([^/]+)\/versions\/(\d+|latest)$/.exec(pathname) ?? [];
  if (!subject) return failure(404, 404, "HTTP 404 Not Found");
  const entry = entries.findLast((each) =>
    (!each.softDeleted || searchParams.get("deleted") === "true") &&
    each.subject === decodeURIComponent(subject) &&
    (version === "latest" || each.version === Number(version))
  );
  return entry ? found(entry) : failure(404, 40402, "Version not found");
}

/** Adds a schema to a subject, or finds it there. A new version inherits the rules of the last. */
function submit(entries: Entry[], { pathname }: URL, { schema, schemaType, references }: Entry): Response {
  const [, name, adds] = /^\/subjects\/(.+?)(\/versions)?$/.exec(pathname)!;
  const subject = decodeURIComponent(name);
  const versions = entries.filter((each) => each.subject === subject);
  const known = versions.find((each) => textOf(each) === schema);
  if (known) return found(known);
  if (!adds) {
    return versions.length
      ? failure(404, 40403, "Schema not found")
      : failure(404, 40401, "Subject not found");
  }
  const identity = {
    id: 100 + entries.length,
    guid: crypto.randomUUID(),
    subject,
    version: versions.length + 1,
  };
  entries.push({
    ...identity,
    schema,
    isText: true,
    schemaType,
    references,
    ruleSet: versions.at(-1)?.ruleSet,
  });
  return found(entries.at(-1)!);
}

/** The base path is new each time, so that a reused port cannot meet an earlier test's cache. */
export function serveRegistry(entries: Entry[], interfere?: Interference) {
  const base = `/${crypto.randomUUID()}`;
  const requests: string[] = [];
  const server = serveOnDeno(async (request) => {
    const url = new URL(request.url.replace(base, ""));
    requests.push(url.pathname);
    return await interfere?.(request) ??
      (request.method === "POST" ? submit(entries, url, await request.json()) : lookUp(entries, url));
  });
  return { ...server, url: new URL(base, server.url).href, requests };
}
