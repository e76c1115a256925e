// Which spellings are a person's address, and which are somebody else's.
import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { personAt } from "../../src/erasure/erase.js";
import { attaching } from "../support/forwards.js";
import { openSite } from "../support/site.js";

test("an address is found however it is spelt, and a neighbour's is not", async (t) => {
  const aliases =
    "ann.lee@example.org ann@example.org\nann-marie@example.org am@example.org\nteam@example.org ann, bob";
  const site = await openSite(t, { aliases, recipientDelimiter: "+-" });
  const ann = personAt(site, "Ann Lee <ANN+shop@Example.org>");
  assert.deepEqual(ann.addresses, ["ann@example.org", "ann.lee@example.org"]);
  for (const [text, left] of [
    ["To: <Ann@EXAMPLE.org>, 'ann.lee@example.org'.", "To: <erased>, 'erased'."],
    ["Write to ann-news@example.org.", "Write to erased."],
    [
      "https://x.example/?u=ann%2Bx%40example.org&next=%2Fann@example.org",
      "https://x.example/?u=erased&next=%2Ferased",
    ],
    [`https://x.example/#${btoa("ann@example.org")}`, "https://x.example/#erased"],
    ['"example.org\\nann@example.org"', '"example.org\\nerased"'],
  ])
    assert.equal(ann.redacted(text), left);
  for (const other of ["joann@", "mary.ann@", "mary-ann@", "o'ann@", "bob+ann@", "anna@", "ann-marie@", "team@"])
    assert.ok(!ann.isIn(`<${other}example.org>`), other);
  for (const other of ["example.org.uk", "example.organic", "sub.example.org"]) assert.ok(!ann.isIn(`ann@${other}`));
  assert.ok(ann.is('"ann"@example.org') && !ann.is("to ann@example.org") && !ann.is("erased"));

  assert.equal(personAt(site, "ann.lee@example.org").owner, "ann@example.org");
  const outsider = personAt(site, "jo@bücher.example");
  assert.ok(outsider.is("jo@xn--bcher-kva.example") && outsider.isIn("JO@Bücher.example"));
  assert.ok(!outsider.isIn("jo-ann@xn--bcher-kva.example"));
  for (const wrong of ["", "ann", "example.org", "*@example.org"])
    assert.throws(() => personAt(site, wrong), /no mail address/);

  const parts = fc.array(fc.oneof(fc.string(), fc.constantFrom(" ann@example.org ", "\n", "\\", "ann", "@")));
  const isGone = fc.property(parts, (texts) => {
    const left = JSON.stringify(ann.removedFrom({ text: texts.join(""), list: texts }));
    return !left.includes(" ann@example.org ");
  });
  fc.assert(isGone, { seed: 1 });
});

test("an address is found in a message as it is read, whatever its encoding", async (t) => {
  const ann = personAt(await openSite(t), "ann@example.org");
  const part = (type: string, encoding: string, body: string) =>
    `Content-Type: ${type}\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${body}`;
  const spellings = (text: string) => [
    `Subject: =?utf-8?B?${btoa(text)}?=\r\n\r\n`,
    part("text/plain", "quoted-printable", text.replace("@", "=\r\n@")),
    part("text/csv; charset=utf-16le", "base64", Buffer.from(text, "utf16le").toString("base64")),
    ...[`${text}\r\n--b\r\n\r\nx\r\n--b--`, `--b\r\n\r\nx\r\n--b--\r\n${text}`].map((body) =>
      part("multipart/mixed; boundary=b", "7bit", body),
    ),
    part("application/octet-stream", "base64", btoa(text)),
    `${attaching("bob@example.org", [part("text/html", "base64", btoa(text))])}`,
  ];
  for (const raw of spellings("Ask ann@example.org now")) assert.ok(ann.isIn(Buffer.from(raw)), raw);
  for (const raw of spellings("Ask joann@example.org now")) assert.ok(!ann.isIn(Buffer.from(raw)), raw);
  const tooDeep = "Content-Type: message/rfc822\r\n\r\n".repeat(100);
  assert.deepEqual([ann.isIn(Buffer.from(tooDeep)), ann.isIn(Buffer.from(`${tooDeep}ann@example.org`))], [false, true]);
});
