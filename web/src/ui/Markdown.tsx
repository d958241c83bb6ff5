import Renderer from "markdown-to-jsx/react";
import type { ReactNode } from "react";

// HTML stays text, and an image gives way to its description, since the page loads nothing from elsewhere.
const options = {
  disableParsingRawHTML: true,
  forceBlock: true,
  overrides: { a: { props: { target: "_blank", rel: "noreferrer" } }, img: ({ alt }: { alt?: string }) => <em>{alt}</em> },
};

export function Markdown({ text }: { text: string }): ReactNode {
  // A Python docstring is indented, which Markdown would take for code.
  const indent = Math.min(...(text.match(/^ *(?=\S)/gm) ?? [""]).map((spaces) => spaces.length));
  return (
    <div className="prose">
      <Renderer options={options}>{text.replace(new RegExp(`^ {${indent}}`, "gm"), "")}</Renderer>
    </div>
  );
}
