// Reads the command line that every export shares, so that all stages learn from the same sources.
import { parseArgs } from "node:util";

export interface Selection {
  readonly corpus: string;
  /** Folders of a site's own mail, each with `legit` and `phishing` in it. */
  readonly sites: readonly string[];
  /** Sources of mail or links in the corpus that nothing may learn from. */
  readonly without: readonly string[];
}

/** Takes `CORPUS PATH... [--site FOLDER]... [--without SOURCE]...`. CORPUS may be empty. */
export function readCommandLine(): { selection: Selection; paths: string[] } {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { site: { type: "string", multiple: true }, without: { type: "string", multiple: true } },
  });
  const [corpus = "", ...paths] = positionals;
  return { selection: { corpus, sites: values.site ?? [], without: values.without ?? [] }, paths };
}
