import { isObject, type JsonObject } from "./json.js";

const PLACEHOLDER = /\{\{\s*([\w-]+(?:\.[\w-]+)*)\s*\}\}/g;

/**
 * Fills each `{{field.path}}` in the strings of a value from the payload. A placeholder that is the whole string keeps
 * the type of its field. A field that the payload lacks is left out or, within text, is empty. Text that was filled in
 * is not searched for further placeholders.
 */
export function fillTemplate(template: unknown, payload: JsonObject): unknown {
  if (Array.isArray(template))
    return template.map((item) => fillTemplate(item, payload)).filter((item) => item !== undefined);
  if (isObject(template))
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fillTemplate(value, payload)]));
  if (typeof template !== "string") return template;
  const [[first, path = ""] = []] = template.matchAll(PLACEHOLDER);
  if (first === template) return fieldAt(path, payload);
  return template.replace(PLACEHOLDER, (_, path: string) => {
    const value = fieldAt(path, payload) ?? "";
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

/** The path of each placeholder in a template. */
export const placeholdersIn = (template: JsonObject): string[][] =>
  [...JSON.stringify(template).matchAll(PLACEHOLDER)].map(([, path = ""]) => path.split("."));

const fieldAt = (path: string, payload: JsonObject): unknown =>
  path
    .split(".")
    .reduce<unknown>(
      (value, key) =>
        typeof value === "object" && value && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined,
      payload,
    );
