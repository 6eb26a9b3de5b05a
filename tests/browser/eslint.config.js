const readOnly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: {
      sourceType: "commonjs",
      globals: readOnly("document", "process", "console", "__dirname"),
    },
  },
];
