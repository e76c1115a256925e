// Finds the passwords that a message gives for its own attachments. A lock whose key lies beside it keeps out only filters.
import type { Message } from "../mail/message.js";

const WORD =
  "pass(?:word|wort|code|phrase)?|pwd?|pin|kennwort|wachtwoord|mot de passe|contraseña|clave|senha|hasło|пароль|パスワード|密码|密碼";
const LINK = "is|ist|lautet|est|es|é|è|は";
const GIVEN = new RegExp(
  `(?<![a-z])(?:${WORD})(?:[^.:：\\n]{0,40}?(?:[:：=]|(?<![a-z])(?:${LINK})(?![a-z:])))?\\s{0,3}["'“„«「]?\\s?([!-~]{4,40})`,
  "giu",
);
const MAX_PASSWORDS = 5;
const MAX_SEARCHED_CHARS = 20_000;

/** Only words with a digit count: "your date of birth" names a secret without giving it. */
export function passwordsIn({ subject, text }: Message): string[] {
  const words = Array.from(`${subject}\n${text.slice(0, MAX_SEARCHED_CHARS)}`.matchAll(GIVEN), ([, word = ""]) =>
    word.replace(/["'.,;)]+$/, ""),
  );
  return [...new Set(words.filter((word) => /\d/.test(word)))].slice(0, MAX_PASSWORDS);
}
