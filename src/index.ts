export type { Answer } from "./protocol/answer.js";
export type { InputPayload, Payload } from "./protocol/payload.js";
export type { Response } from "./protocol/response.js";
