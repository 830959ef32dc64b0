// Answers one upload in the way that its path names. The schema and the check are made at startup, as in an app.
import { decode, JsonDeserializationSchema } from "../../../mod.ts";
import { checkOrder, orderType } from "../json/orders.ts";
import { handWrittenLoop } from "../json/peers.ts";

const schema = new JsonDeserializationSchema(orderType());

export default {
  async fetch(request: Request): Promise<Response> {
    const records: unknown[] = [];
    const way = new URL(request.url).pathname;
    if (way === "/decant") {
      for await (const batch of decode(request, schema).batches()) records.push(...batch);
    } else if (way === "/loop") {
      await handWrittenLoop(request.body!, checkOrder, (record) => records.push(record));
    } else {
      for await (const _ of request.body!);
    }
    return Response.json([records.length, records[0], records.at(-1)]);
  },
};
