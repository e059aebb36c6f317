// For make lint-page, which runs from the top of the source tree.
import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

const rules = {
    ...js.configs.recommended.rules,
    "curly": "error",
    "eqeqeq": "error",
    "max-len": ["error", 100],
    "no-eval": "error",
    "no-var": "error",
    "prefer-const": "error",
};

export default [
    {
        files: ["tcgprof/cli/html/page/*.js"],
        languageOptions: { sourceType: "script", globals: globals.browser },
        rules: {
            ...rules,
            "no-undef": "off", // The scripts share one scope, which TypeScript checks as a whole.
            "no-restricted-properties": ["error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) =>
                    ({ property, message: "A profile's text must never be parsed as markup." })),
            ],
        },
    },
    {
        files: ["tests/cli/**/*.mjs"],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
        rules,
    },
    {
        files: ["tcgprof/cli/html/page/*.css"],
        plugins: { css },
        language: "css/css",
        rules: {
            ...css.configs.recommended.rules,
            "css/no-important": "off", // A match's colour must beat a frame's own style.
            "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
        },
    },
];
