import { isObject, type JsonObject } from "../protocol/json.js";

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export const paragraphs = (...texts: (string | false | undefined)[]): string | undefined =>
  texts.filter(Boolean).join("\n\n") || undefined;
