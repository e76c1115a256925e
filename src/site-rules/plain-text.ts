// Text as rules compare it: in lower case, on one line, and without styled or invisible letters.

export function plainText(text: string): string {
  const visible = /[^\0-\x7f]/.test(text) ? text.replace(/\p{DI}/gu, "").normalize("NFKC") : text;
  return visible.toLowerCase().replace(/\s{2,}|[^\S ]/g, " ");
}
