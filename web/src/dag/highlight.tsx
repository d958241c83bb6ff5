import { normalizeTokens, Prism } from "prism-react-renderer";
import type { ReactNode } from "react";

/** Colouring a longer text would hold up the page. */
const longest = 200_000;

/** Splits code into lines of coloured spans. Only the tokens are used, so no text passes through HTML. */
export function highlighted(code: string, language: string): ReactNode[] {
  if (code.length > longest) return code.split(/\r?\n/);
  return normalizeTokens(Prism.tokenize(code, Prism.languages[language]!)).map((tokens) =>
    tokens.map(
      ({ types, content, empty }, i) =>
        !empty && (
          <span key={i} className={types.join(" ")}>
            {content}
          </span>
        ),
    ),
  );
}
