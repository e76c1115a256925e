// Reads the command line that every export shares, so that all stages learn from the same sources.
import { parseArgs } from "node:util";

export interface Selection {
  /** Empty when only a site's mail is learnt from. */
  readonly corpus: string;
  /** The site's mail, as site.ts laid it out. */
  readonly site?: string | undefined;
  /** Sources of mail or links in the corpus that nothing may learn from. */
  readonly without: readonly string[];
}

/** Takes `CORPUS PATH... [--site FOLDER] [--without SOURCE]...`. */
export function readCommandLine(): { selection: Selection; paths: string[] } {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { site: { type: "string" }, without: { type: "string", multiple: true } },
  });
  const [corpus = "", ...paths] = positionals;
  return { selection: { corpus, site: values.site, without: values.without ?? [] }, paths };
}
