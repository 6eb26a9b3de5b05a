const readOnly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

module.exports = [
  require("@eslint/js").configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error", "no-eval": "error" } },
  {
    files: ["src/views/page/*.js"],
    rules: {
      // tsc knows the browser's names, and checks them.
      "no-undef": "off",
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) =>
        ({ property, message: "Traced text must stay text." }))],
    },
  },
  {
    ignores: ["src/**"],
    languageOptions: {
      sourceType: "commonjs",
      globals: readOnly("document", "process", "console", "__dirname", "performance", "requestAnimationFrame",
        "URL", "KeyboardEvent", "createImageBitmap"),
    },
  },
];
