import { Environment } from "@marcbachmann/cel-js";

/** Follows the CEL specification in letting a list mix types. Any payload field can be read as a variable. */
export const cel = new Environment({
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
});
