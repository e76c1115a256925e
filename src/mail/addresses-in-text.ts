// Finds mail addresses in running text.

const ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d.-]{1,100}\.[a-z]{2,10}/gi;
/** Less strict, so that an address which is cut short or padded still shows. */
const MIDDLE_OF_ADDRESS = /\w@[\w-]+\.\w/;

export function addressesIn(text: string): string[] {
  return text.match(ADDRESS) ?? [];
}

export function holdsAddress(text: string): boolean {
  return MIDDLE_OF_ADDRESS.test(text);
}
