import assert from "node:assert/strict";
import fc from "fast-check";
import { Parser } from "htmlparser2";
import { test } from "vitest";
import { parseHtml } from "../../src/mail/html/document.js";
import { readHtml } from "../../src/mail/html/read-html.js";

const jumbleOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((chosen) => chosen.join(""));

test("tags, attributes and text are cut as htmlparser2 cuts them", () => {
  const pieces = [..."<>/=\"' \nx", "<b", "<I ", " id=", " ID", "&amp;", "<!--", "-->", "--!>", "<!", "<?"];
  const raw = ["<style>", "</STYLE>", "<xmp>", "</xmp>", "<plaintext>"];
  // The two differ in end tags with attributes, and in a document that breaks off within a tag.
  const documents = jumbleOf([...pieces, ...raw, "</b>", "</i>"])
    .map((html) => `${html}"'>"'>x`)
    .filter((html) => !/<\/[a-z]+[^a-z>]/i.test(html));
  fc.assert(
    fc.property(documents, (html) => {
      const expected = { tags: [], text: "" };
      new Parser({
        onopentag: (name, attributes) => expected.tags.push([name, { ...attributes }]),
        ontext: (text) => (expected.text += text),
      }).end(html);
      const nodes = parseHtml(html);
      const elements = nodes.filter(({ kind, name }) => kind === "element" && !/^(?:html|body|span)$/.test(name));
      assert.deepEqual(
        {
          tags: elements.map(({ name, attributes }) => [name, Object.fromEntries(attributes)]),
          text: nodes.map(({ kind, text }) => (kind === "text" ? text : "")).join(""),
        },
        expected,
      );
    }),
    { seed: 5, numRuns: 5000 },
  );
});

test("tags that differ in any one character are told apart", () => {
  const values = Array.from({ length: 60 }, (_, at) => `${"a".repeat(at)}b${"a".repeat(60 - at)}`);
  const nodes = parseHtml(values.map((value) => `<br id="${value}"><br id=">${value}">`).join(""));
  assert.deepEqual(
    nodes.filter(({ name }) => name === "br").map(({ attributes }) => attributes.get("id")),
    values.flatMap((value) => [value, `>${value}`]),
  );
});

test("a quoted > does not close an end tag, so no comment can begin in one", () => {
  assert.equal(readHtml('<b>Pay</b title="><!--"> now').text, "Pay now");
});

test("a document that breaks off in a tag or a comment keeps the text before it", () => {
  for (const rest of ["<a", '<a href="x>y', "<a href=x /", "</a", "</a x", "<!-- x", "<!x", "<![CDATA[x"]) {
    assert.equal(readHtml(`Pay now${rest}`).text, "Pay now", rest);
  }
});

test("CDATA is text in an SVG file, and elsewhere a comment up to the first >", () => {
  assert.equal(readHtml("<svg><text><![CDATA[a>b]]></text></svg>").text, "a>b");
  assert.equal(readHtml("<p><![CDATA[a>b").text, "b");
});

test("comments, names and values of ten megabytes overflow no stack", () => {
  for (const filler of ["-a", " /", "a"].map((piece) => piece.repeat(10_000_000 / piece.length))) {
    assert.equal(readHtml(`<!--${filler}--><b ${filler}><i id="${filler}">Pay`).text, "Pay");
  }
});
