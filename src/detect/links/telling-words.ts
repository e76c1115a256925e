// Words in an address that tell what the page is after.

const SIGN_IN =
  "log-?in|sign-?in|log-?on|passw(?:or)?d|passwort|verif(?:y|ication|ica)|authenticat(?:e|ion)|validat(?:e|ion)|" +
  "account|secur(?:e|ity)|confirm|unlock|recover|webmail|wallet|anmeld(?:en|ung)|connexion|identifiant|acceso|acesso";
const LURE =
  "support|service|help|update|auth|sso|billing|payment|refund|invoice|claim|airdrop|reward|bonus|gift|parcel|" +
  "deliver|track|redeliv|colis|paket|customer|client|member|portal|online|official|appeal|alert|notice|review|" +
  "connect|access|bank|card|mail|swap|dapp|token|coin|sync|restore|renew|suspend|pay|post|gov|toll|tax";

const SIGN_IN_WORD = new RegExp(SIGN_IN, "i");
const LURE_WORDS = new RegExp(`${SIGN_IN}|${LURE}`, "g");
/** The endings that a name borrows to look like another site's: "bank.com.evil.top", "bank-co-jp.top". */
const BORROWED_ENDING = /(?:^|[.-])(?:com|net|org|gov|gouv|edu|co|ne|jp|uk|de|fr|br|www\d?|https?)(?=$|[.-])/g;

export function signInWordIn(text: string): string | undefined {
  return SIGN_IN_WORD.exec(text)?.[0];
}

export function countLureWords(hostPart: string): number {
  return hostPart.match(LURE_WORDS)?.length ?? 0;
}

export function countBorrowedEndings(hostPart: string): number {
  return hostPart.match(BORROWED_ENDING)?.length ?? 0;
}
