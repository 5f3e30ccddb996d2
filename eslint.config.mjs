import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "build/"] },
  js.configs.recommended, // an undefined or unused name is an error
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["melthoen/pages/static/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser },
    rules: {
      // Browsers define these too, so a forgotten variable would pass as defined.
      "no-restricted-globals": ["error", "close", "event", "name", "open", "screen", "status", "top"],
    },
  },
  {
    files: ["editors/vscode/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
