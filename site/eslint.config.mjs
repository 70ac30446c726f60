import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    files: ["src/main/**/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, Chart: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Text from a results file must never be parsed as HTML.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  {
    files: ["**/history.js", "**/compare.js"],
    languageOptions: { globals: { charts: "readonly" } },
  },
];
