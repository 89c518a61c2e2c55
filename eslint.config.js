import js from "@eslint/js"
import globals from "globals"

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, Bokeh: "readonly", courtyard: "readonly" } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_+$", ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
      // Each is a window's property too, so a forgotten import or argument would pass unseen.
      "no-restricted-globals": ["error", "open", "close", "name", "event", "stop", "top", "status", "length"],
    },
  },
  {
    ignores: ["assets/scripts/charts/bokeh_internals.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "MemberExpression:matches([property.name=/^(_.*|tool_views|ttmodels)$/], [object.name=Bokeh][property.name=/^(require|documents)$/])",
          message: "Bokeh does not promise this. Put it in bokeh_internals.js, with its reason.",
        },
      ],
    },
  },
]
