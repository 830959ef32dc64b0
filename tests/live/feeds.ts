// The feeds that the live sources are tested against. A client in any runtime sets one up over HTTP.
import { Buffer } from "node:buffer";
import { serveOnDeno } from "../support/runtimes.ts";
import { sleep } from "../support/streams.ts";
import { type Plan, randomBelow, type Reply, tick } from "./plans.ts";
import { type Peer, serveWire } from "./wire.ts";

/** POST a plan to get its feed's URL. GET `/<its number>` for the visits so far, and PUT to end their deafness. */
export async function serveFeeds() {
  const feeds: { handle: (peer: Peer, turn: number) => unknown; peers: Peer[] }[] = [];
  const wire = await serveWire((peer) => {
    const { handle, peers } = feeds[Number(peer.url.pathname.split("/")[1])];
    handle(peer, peers.push(peer) - 1);
  });
  const control = serveOnDeno(async (request) => {
    if (request.method === "POST") {
      return new Response(
        wire.url + (feeds.push({ handle: handlerOf(await request.json() as Plan), peers: [] }) - 1),
      );
    }
    const { peers } = feeds[+new URL(request.url).pathname.slice(1)];
    if (request.method === "PUT") peers.forEach((peer) => peer.listen(true));
    return Response.json(peers.map((peer) => peer.visit));
  });
  return {
    url: control.url,
    async [Symbol.asyncDispose]() {
      await control[Symbol.asyncDispose]();
      await wire[Symbol.asyncDispose]();
    },
  };
}

function handlerOf(plan: Plan): (peer: Peer, turn: number) => unknown {
  if (Array.isArray(plan)) return (peer, turn) => reply(peer, plan[Math.min(turn, plan.length - 1)]);
  return "cuts" in plan ? cutting(plan) : (peer) => flood(peer, plan);
}

function reply(peer: Peer, { status, headers, body, send = [], then = 1000, reason, deaf }: Reply): void {
  if (status) return peer.refuse(status, headers, body);
  if (then === "no answer") return;
  peer.accept();
  if (deaf) peer.listen(false);
  for (const each of send) peer.write(peer.wrap(typeof each === "string" ? each : Uint8Array.from(each)));
  if (then === "cut") peer.cut();
  else if (then !== "stay open") peer.close(then, reason);
}

function cursorOf({ url, visit }: Peer): number {
  return parseInt(url.searchParams.get("cursor") ?? visit.headers["last-event-id"]) || 0;
}

function messageOf(peer: Peer, n: number, padding?: number, withId = true): Buffer {
  const json = JSON.stringify(tick(n, padding));
  return peer.wrap(peer.isSocket ? json : `${withId ? `id: ${n}\n` : ""}data: ${json}\n\n`);
}

function cutting({ cuts, count, seed, rewind, idEvery = 1 }: Extract<Plan, { cuts: number }>) {
  const random = randomBelow(seed);
  const points = Array.from({ length: cuts }, () => 1 + random(count - 1)).sort((a, b) => a - b);
  return (peer: Peer, turn: number): void => {
    const cursor = cursorOf(peer);
    const first = rewind ? Math.max(cursor - random(rewind) * idEvery, 1) : cursor + 1;
    const messages = [];
    for (let n = first; n <= (points[turn] ?? count); n++) {
      messages.push(messageOf(peer, n, undefined, (n - 1) % idEvery === 0));
    }
    peer.accept();
    if (turn > cuts) return peer.cut();
    if (turn === cuts) {
      peer.write(Buffer.concat([...messages, ...peer.isSocket ? [] : [peer.wrap("data: [DONE]\n\n")]]));
      return peer.close();
    }
    // Three cuts in four fall inside the next message: in its frame header, a field or a character.
    const next = messageOf(peer, Math.max(points[turn] + 1, first), undefined, points[turn] % idEvery === 0);
    peer.cut(Buffer.concat([...messages, next.subarray(0, random(4) && random(next.length - 2))]));
  };
}

async function flood(peer: Peer, { count, padding, burst }: Extract<Plan, { burst: number }>): Promise<void> {
  peer.accept();
  for (let n = cursorOf(peer) || 1; n <= count && peer.isOpen; n += burst) {
    const length = Math.min(burst, count + 1 - n);
    await peer.write(Buffer.concat(Array.from({ length }, (_, i) => messageOf(peer, n + i, padding))));
    await sleep(1);
  }
  peer.close();
}
