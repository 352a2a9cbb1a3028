import { Environment } from "@marcbachmann/cel-js";

/** CEL as its specification has it, where a list may mix types; every payload field is a variable. */
export const cel = new Environment({
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
});
