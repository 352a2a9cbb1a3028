import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // A choice of agents leaves some suites empty.
    passWithNoTests: "HOOKRUN_TEST_AGENTS" in process.env,
    projects: [
      { test: { name: "core", include: ["test/**/*.test.ts"], exclude: ["test/real-agents/**"], testTimeout: 60_000 } },
      {
        test: {
          name: "agents",
          include: ["test/real-agents/**/*.test.ts"],
          globalSetup: "test/real-agents/agents.ts",
          testTimeout: 300_000,
        },
      },
    ],
  },
});
