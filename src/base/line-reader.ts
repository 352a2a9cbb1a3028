import { StringDecoder } from "node:string_decoder";

/** Splits at line feeds alone. From Node 24 on, readline also splits at U+2028, which JSON may hold unescaped. */
export function lineReader(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let unfinished = "";
  return (chunk) => {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  };
}
