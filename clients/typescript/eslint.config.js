import tseslint from "typescript-eslint";

export default tseslint.config(
  { ignores: ["dist", "src/schema.gen.ts"] },
  tseslint.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  // These are outside the project that tsc builds.
  { files: ["test/**", "*.js"], extends: [tseslint.configs.disableTypeChecked] },
);
