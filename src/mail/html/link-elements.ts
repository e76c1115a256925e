// The HTML elements that send a reader to an address, by a click or by themselves.
import { tidyLine } from "../tidy-text.js";
import type { HtmlElement } from "./document.js";

/** Where the element sends the reader, if anywhere. */
export function addressOf({ name, attributes }: HtmlElement): string | undefined {
  switch (name) {
    case "a":
    case "area":
      return attributes.get("href") ?? attributes.get("xlink:href");
    case "form":
      return attributes.get("action");
    case "button":
    case "input":
      return attributes.get("formaction");
    case "iframe":
    case "frame":
    case "embed":
      return attributes.get("src");
    case "object":
      return attributes.get("data");
    case "meta":
      if (attributes.get("http-equiv")?.trim().toLowerCase() !== "refresh") return undefined;
      return /^[\s\d.]*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(tidyLine(attributes.get("content") ?? ""))?.[1];
    default:
      // Outlook draws buttons with VML shapes.
      return name.startsWith("v:") ? attributes.get("href") : undefined;
  }
}
