import { defineConfig } from "@playwright/test";

export default defineConfig({
  // The client is run from its source, with the libraries installed here. tsconfig.json names only their types.
  tsconfig: "./tests/imports.json",
  // The limits only end a test that hangs. They are far above what a busy machine needs.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench", workers: 1, timeout: 900_000 },
    { name: "screenshots", testDir: "screenshots", timeout: 900_000 },
  ],
  use: {
    viewport: { width: 1440, height: 900 },
    timezoneId: "Asia/Seoul",
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      // No name resolves, so neither the page nor the browser itself can reach beyond this machine.
      args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});
