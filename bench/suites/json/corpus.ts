// The real files' records, as Decant, TypeBox and Zod declare them.
import Type from "typebox";
import { Compile } from "typebox/compile";
import { z } from "zod";
import { JsonDeserializationSchema, Types } from "../../../mod.ts";
import { checkedBy } from "./peers.ts";

const { STRING, INT, BOOLEAN, SAFE_LONG, POJO, LIST, NULLABLE, OPTIONAL } = Types;
const string = Type.String();
const orNull = (type: Type.TSchema) => Type.Union([type, Type.Null()]);
const check = (fields: Type.TProperties) => checkedBy(Compile(Type.Object(fields)));

export const accessLog = {
  schema: new JsonDeserializationSchema(POJO({
    time: STRING,
    remote_ip: STRING,
    remote_user: STRING,
    request: STRING,
    response: INT,
    bytes: NULLABLE(INT),
    referrer: STRING,
    agent: STRING,
  })),
  check: check({
    time: string,
    remote_ip: string,
    remote_user: string,
    request: string,
    response: Type.Integer(),
    bytes: orNull(Type.Integer()),
    referrer: string,
    agent: string,
  }),
};

export const githubEvent = {
  schema: new JsonDeserializationSchema(POJO({
    id: STRING,
    type: STRING,
    actor: POJO({ login: STRING }),
    repo: POJO({ name: STRING }),
    public: BOOLEAN,
    created_at: STRING,
  })),
  check: check({
    id: string,
    type: string,
    actor: Type.Object({ login: string }),
    repo: Type.Object({ name: string }),
    public: Type.Boolean(),
    created_at: string,
  }),
};

export const ZodEvent = z.object({
  id: z.string(),
  type: z.string(),
  actor: z.object({ login: z.string() }),
  repo: z.object({ name: z.string() }),
  public: z.boolean(),
  created_at: z.string(),
});

export const chatChunk = {
  schema: new JsonDeserializationSchema(POJO({
    id: STRING,
    created: SAFE_LONG,
    choices: LIST(
      POJO({ delta: POJO({ content: OPTIONAL(NULLABLE(STRING)) }), finish_reason: NULLABLE(STRING) }),
    ),
  })),
  check: check({
    id: string,
    created: Type.Integer(),
    choices: Type.Array(Type.Object({
      delta: Type.Object({ content: Type.Optional(orNull(string)) }),
      finish_reason: orNull(string),
    })),
  }),
};
