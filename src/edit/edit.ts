// A change to a message. The proxy applies these to bytes, and the milter sends them as commands.

/** Values are ready for the wire: ASCII or the original bytes as latin1, folded with CRLF, without the leading space. */
export type Edit =
  /** Goes above all other headers. */
  | { readonly kind: "add-header"; readonly name: string; readonly value: string }
  /** `occurrence` counts the original headers of that name from 1, as the milter protocol does. */
  | { readonly kind: "change-header"; readonly name: string; readonly occurrence: number; readonly value: string }
  | { readonly kind: "remove-header"; readonly name: string; readonly occurrence: number }
  /** Those past the first megabyte of headers, which may be millions, and are not named one by one. */
  | { readonly kind: "remove-late-forgeries" }
  | { readonly kind: "replace-body"; readonly body: Uint8Array };
