// What can be set about plugins. It is plain JSON, as it is sent to the scanner processes.

export const BUNDLED_PLUGINS = [
  "risky-files",
  "archives",
  "documents",
  "html",
  "calendar",
  "pdf",
  "qr",
  "ocr",
] as const;
export type BundledPlugin = (typeof BUNDLED_PLUGINS)[number];

export const DEFAULT_TIME_LIMIT_MS = 8000;

export interface PluginSettings {
  readonly disabled?: readonly BundledPlugin[];
  /** Paths of files, and URLs of feeds. */
  readonly blockLists?: readonly string[];
  readonly dataDir?: string;
  readonly modules?: readonly { readonly module: string; readonly options?: Record<string, unknown> }[];
  /** For all plugins on one message, in milliseconds of CPU. */
  readonly timeLimit?: number;
}
