// Types for the entries of dependencies that ship without any.

declare module "cosmiconfig/dist/Explorer.js" {
  import type { CosmiconfigResult, Options } from "cosmiconfig";

  export class Explorer {
    constructor(options: Partial<Options> & { moduleName: string });
    search(folder: string): Promise<CosmiconfigResult>;
    load(file: string): Promise<CosmiconfigResult>;
  }
}

declare module "pino/browser.js" {
  export { pino } from "pino";
}
