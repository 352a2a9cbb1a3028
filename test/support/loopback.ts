import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** An HTTP server on loopback, closed after the test. */
export async function serve(handler) {
  const server = createServer(handler);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/hook`, close };
}
