import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses follow the <base> element, in which the server puts its path prefix.
  base: "./",
  // The client is compiled from its source, with the libraries installed here, so that it needs no build of its own.
  resolve: {
    alias: { "baram-client": fileURLToPath(new URL("../clients/typescript/src/index.ts", import.meta.url)) },
    dedupe: ["openapi-fetch", "eventsource-parser"],
  },
  build: {
    outDir: "dist/app",
    license: { fileName: "assets/licenses.txt" },
    chunkSizeWarningLimit: 800,
    // Libraries mark their modules "use client", which means nothing without rendering on a server.
    rolldownOptions: { onLog: (level, log, print) => void (log.code === "MODULE_LEVEL_DIRECTIVE" || print(level, log)) },
  },
  server: { proxy: { "/api": process.env.BARAM_SERVER ?? "http://127.0.0.1:8080" }, fs: { allow: [".", "../clients/typescript"] } },
});
