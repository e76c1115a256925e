// Reads a page's forms as a browser would send them.
import { DomUtils, parseDocument } from "htmlparser2";

/** The fields of each form that posts to `action`, without its buttons and boxes. */
export function formsOn(html: string, action: string): Record<string, string>[] {
  const forms = DomUtils.findAll(
    ({ name, attribs }) => name === "form" && attribs.method === "post" && attribs.action === action,
    parseDocument(html).children,
  );
  return forms.map((form) => {
    const fields: Record<string, string> = {};
    for (const field of DomUtils.findAll(({ attribs }) => "name" in attribs, form.children)) {
      const { name, type, value = "" } = field.attribs;
      if (field.name === "input" && type !== "checkbox") fields[name] = value;
      if (field.name === "textarea") fields[name] = DomUtils.textContent(field);
      if (field.name !== "select") continue;
      const options = DomUtils.getElementsByTagName("option", field);
      fields[name] = (options.find(({ attribs }) => "selected" in attribs) ?? options[0]).attribs.value ?? "";
    }
    return fields;
  });
}
