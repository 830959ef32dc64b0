// Runs one case for each request, so that the same cases serve as the client on both runtimes.
import { bothCases } from "./both_cases.ts";
import { eventCases } from "./event_cases.ts";
import { feedsAt } from "./plans.ts";
import { replayCases } from "./replay_cases.ts";
import { sendCases } from "./send_cases.ts";
import { socketCases } from "./socket_cases.ts";

export const cases = { ...bothCases, ...socketCases, ...eventCases, ...replayCases, ...sendCases };
const unhandled: unknown[] = [];
addEventListener("unhandledrejection", (event: PromiseRejectionEvent) => unhandled.push(event.reason));

export default {
  async fetch(request: Request): Promise<Response> {
    const { name, control } = await request.json() as Record<string, string>;
    try {
      await cases[name](feedsAt(control));
      if (unhandled.length) throw new Error(`Unhandled rejection: ${unhandled.splice(0)}`);
      return new Response();
    } catch (error) {
      return new Response((error as Error).stack, { status: 500 });
    }
  },
};
