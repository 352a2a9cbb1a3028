import { monotonicMs } from "../base/duration.js";
import type { Signal } from "../base/signal.js";
import type { Resident } from "../handlers/handler.js";
import { handleOutside } from "../handlers/index.js";
import type { Payload } from "../protocol/payload.js";
import type { Errand } from "./messages.js";

/** Does on the main thread what a worker has delegated, with the code that a one-shot call runs for it. */
export async function runErrand(errand: Errand, signal: Signal, resident: Resident): Promise<unknown> {
  switch (errand.kind) {
    case "attempt": {
      const { hook, env } = errand;
      const input = Buffer.from(errand.input.buffer);
      let payload: Payload | undefined;
      return handleOutside({
        hook,
        env,
        signal,
        resident,
        inBackground: false,
        input: () => input,
        timeLeftMs: () => errand.endsAt - monotonicMs(),
        // Few handlers need it, and parsing a large one would hold up every call.
        get payload() {
          return (payload ??= JSON.parse(input.toString()) as Payload);
        },
      });
    }
    case "listHandlers":
      return (await import("../handlers/module/index.js")).listHandlers(errand.module, { ...errand, signal, resident });
    case "supervisor": {
      const { launchSupervisor } = await import("../engine/background/launch.js");
      return launchSupervisor({ ...errand.job, umask: resident.umask }, errand.env);
    }
  }
}
