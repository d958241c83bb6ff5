import tseslint from "typescript-eslint";

export default tseslint.config(
  { ignores: ["dist", "test", "src/schema.gen.ts", "*.js"] },
  tseslint.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
);
