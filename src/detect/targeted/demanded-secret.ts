// Finds, by its words alone, a sentence that wants a password or a code sent back. No honest stranger asks that, so
// it counts however mild the rest is.

/** For text in lower case, as ignoring case is several times slower. */
const anyOf = (words: string): RegExp => new RegExp(words.trim().split(/,\s+/).join("|"), "u");

const SECRET = anyOf(String.raw`
  pass[ -]?(?:word|code|phrase), credentials, (?:seed|recovery) phrase, private key, \b(?:(?:your|card|ihre) pin|otp|cvv|cvc)\b,
  (?:verification|security|access|one-time|\w+-digit) code, passwort, kennwort, zugangsdaten, bestätigungscode, sms-code,
  mots? de passe, code de (?:vérification|sécurité), contraseña, clave de acceso, código de verifica, \bsenha, palavra-passe,
  wachtwoord, verificatiecode, codice di verifica, hasł, парол, код из (?:sms|смс), şifre, κωδικ\S+ πρόσβασης,
  パスワード, 暗証番号, 認証コード, 密[码碼], 验证码, 비밀번호, 인증번호`);

const SENT_BACK = anyOf(String.raw`
  \b(?:reply|respond|answer)\b(?: \S+){0,5} with\b, \b(?:send|e-?mail) (?:us|me|your|back)\b, \bantworten sie\b,
  (?:senden|schicken|mailen) sie (?:uns|mir), \brépondez, (?:envoyez|transmettez)-(?:nous|moi), retour de (?:e-?)?mail,
  \brespond[ae]\b, en respuesta, envíe(?:nos|me), envie-(?:nos|me), \b(?:be)?antwoord\b(?: \S+){0,5} met\b, stuur (?:ons|mij),
  \brispond[aei], \bodpisz, odpowiedz, (?:prze|ode)ślij, ответьте, пришлите, yanıtlay, gönderin, απαντήστε, στείλτε,
  ご返信ください, 返信してください, 请回复, 請回覆, 发给我, 发过来, 회신해, 보내 ?주`);

/** A warning against just that, or a way to get a new password. */
const EXCUSED = anyOf(String.raw`
  \b(?:not|never|n[ie]e?|nicht|niemals|kein\w*|jamais|pas|no|nunca|não|niet|nooit|non|mai|asla)\b, n['’]t\b,
  (?<!\p{L})(?:не|никому|μην|ποτέ)(?!\p{L}), ない, ません, 不要, 勿, 마세요, 마십시오,
  reset, forg[eo]t, vergessen, oublié, olvid, esquec, vergeten, dimentic`);

export function demandedSecret(text: string): string | undefined {
  if (!SECRET.test(text.toLowerCase())) return undefined;
  return text.split(/(?<=[.!?])\s+|(?<=[。！？])|\n/).find((sentence) => demandsSecret(sentence.toLowerCase()));
}

function demandsSecret(sentence: string): boolean {
  const secret = SECRET.exec(sentence);
  // "So that nothing is lost, reply with…": only a word in the request's own clause turns it round.
  const request = secret && SENT_BACK.exec(sentence);
  if (!request) return false;
  const clause = sentence
    .slice(0, request.index)
    .split(/[,;:，、]/)
    .at(-1);
  return !EXCUSED.test(`${clause}${sentence.slice(request.index, Math.max(secret.index, request.index) + 30)}`);
}
