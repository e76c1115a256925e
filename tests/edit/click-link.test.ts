import assert from "node:assert/strict";
import { test } from "vitest";
import { clickLink, verifyClick } from "../../src/edit/click-link.js";
import { CLICK } from "../support/edited.js";

test("a token counts with Japanese words joined to it, and with nothing else", () => {
  const click = { url: "https://a.example/", message: "m1" };
  const token = clickLink(click, CLICK).split("/").at(-1);
  assert.deepEqual(verifyClick(`${token}をご覧ください`, CLICK.key), click);
  assert.equal(verifyClick(`${token}x`, CLICK.key), undefined);
});
