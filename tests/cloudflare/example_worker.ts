// The example's Worker. It notes what reaches its board and its bucket, and GET /refuse/N fails the next N writes.
import example, { BoardObject as Board } from "../../examples/access-log/worker.ts";
import { answerNotes, note } from "./notes.ts";

export { SocketObject } from "../../examples/access-log/worker.ts";

export class BoardObject extends Board {
  override async fetch(request: Request): Promise<Response> {
    if (request.method === "POST") note("rejected", (await request.clone().json()).rejected);
    return super.fetch(request);
  }
}

let refusals = 0;

const watched = (bucket) => ({
  head: (key) => bucket.head(key),
  async put(key, ...rest) {
    if (refusals > 0) throw new Error(`${--refusals} refusals are left`);
    const object = await bucket.put(key, ...rest);
    note("stored", key);
    return object;
  },
});

export default {
  fetch(request, env, context) {
    const count = /\/refuse\/(\d+)$/.exec(request.url)?.[1];
    if (count) return Response.json(refusals = Number(count));
    return answerNotes(request) ?? example.fetch(request, env, context);
  },
  queue: (batch, env) => example.queue(batch, { ...env, ARCHIVE: watched(env.ARCHIVE) }),
};
