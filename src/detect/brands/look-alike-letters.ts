// Which Latin letter a character passes for.
import { createRequire } from "node:module";

/** Pairs of a character and its Latin twin, which no reader can tell apart. */
const TWINS = pairs(
  "аaеeоoрpсcуyхxіiјjѕsԁdһhӏlԛqԝwАAВBЕEКKМMНHОOРPСCТTХXУYІIЈJЅSӀI" + "οoνvϲcϳjΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧXϹC",
);
/** These pass only among Latin letters. */
const NEAR = pairs(
  "вbкkмmнhпnтtгrиuшwьbяrёeїiєeѵvԍgүyαaβbγyεeηnιiκkμuρpτtυuχxωwόoίiάaέe" +
    "ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢzɑaɡg",
);
/** Scripts that phishing borrows from, and whose own writing does not join Latin words as Hebrew or Japanese does. */
const BORROWED = /[\p{sc=Cyrl}\p{sc=Grek}\p{sc=Armn}\p{sc=Cher}\p{sc=Lisu}\p{sc=Copt}\p{sc=Cans}\p{sc=Tfng}]/u;
/** Letter-like symbols, and circled, full-width, mathematical and squared letters and digits. */
const STYLED =
  /[\u2102\u210a-\u2113\u2115\u2119-\u211d\u2124\u2128\u212c-\u2134\u2145-\u2149\u24b6-\u24e9０-９Ａ-Ｚａ-ｚ\u{1d400}-\u{1d7ff}\u{1f130}-\u{1f149}]/gu;

let confusables: Readonly<Record<string, string>> | undefined;

export function isTwin(character: string): boolean {
  return TWINS.has(character);
}

export function isBorrowed(character: string): boolean {
  return BORROWED.test(character);
}

export function latinLookAlike(character: string): string | undefined {
  const known = TWINS.get(character) ?? NEAR.get(character);
  if (known || !isBorrowed(character)) return known;
  // Unicode's table of confusables (UTS 39) is large, and ordinary mail never needs it.
  confusables ??= createRequire(import.meta.url)("unhomoglyph/data.json");
  const prototype = confusables?.[character];
  if (prototype === "l" && character !== character.toLowerCase()) return "I";
  return prototype && /^[a-z]$/i.test(prototype) ? prototype : undefined;
}

/** 𝐏𝐚𝐲, Ｐａｙ and Ⓟⓐⓨ become Pay. NFKC on the whole text would also change ™, ½ and Japanese punctuation. */
export function unstyled(text: string): string {
  return text.replace(STYLED, (character) => character.normalize("NFKC"));
}

function pairs(text: string): ReadonlyMap<string, string> {
  return new Map((text.match(/../g) ?? []).map((pair) => [pair.charAt(0), pair.charAt(1)]));
}
