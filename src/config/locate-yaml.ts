import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { Path, Position } from "./problem.js";

/** cosmiconfig's loader keeps no positions, so a file with problems is read a second time to find their lines. */
export function yamlLocator(text: string): (path: Path) => Position | undefined {
  const lineCounter = new LineCounter();
  const { contents } = parseDocument(text, { lineCounter, uniqueKeys: false });
  return (path) => {
    let node: unknown = contents;
    let offset = contents?.range[0];
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      node = isSeq(node) && typeof key === "number" ? node.items[key] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) break;
      offset = marker.range?.[0];
    }
    return offset === undefined ? undefined : { line: lineCounter.linePos(offset).line };
  };
}
