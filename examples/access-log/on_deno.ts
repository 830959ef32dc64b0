import type { MiddlewareHandler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { createApp } from "./app.ts";
import { Board, tallyOfEntries, tallyOfError, tallyOfProblem } from "./board.ts";

/** The app in one process, which remembers the latest entries until it stops. A real one stores them in `sink`. */
export function appOnDeno(guard: MiddlewareHandler, pageFolder: string) {
  const board = new Board();
  return createApp(guard, {
    sink: (entries) => board.add(tallyOfEntries(entries)),
    onError: (error) => board.add(tallyOfError(error)),
    afterUpload: (problem) => problem && board.add(tallyOfProblem(problem)),
    board: (c) => board.routes.fetch(c.req.raw),
    async page(c) {
      const name = c.req.path.slice(1) || "index.html";
      return c.body(await Deno.readFile(`${pageFolder}/${name}`), 200, {
        "Content-Type": getMimeType(name)!,
      });
    },
  });
}
