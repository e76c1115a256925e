// The sentence for every reason code.

import type { Evidence } from "../detect/reason.js";
import { files } from "./reasons/files.js";
import { history } from "./reasons/history.js";
import { links } from "./reasons/links.js";
import { policy } from "./reasons/policy.js";
import { sender } from "./reasons/sender.js";
import { siteRules } from "./reasons/site-rules.js";
import { standing } from "./reasons/standing.js";
import { wording } from "./reasons/wording.js";
import { LANGUAGES, type Language, type Sentences } from "./words.js";

function reasonsIn(language: Language): Sentences<Evidence>[Language] {
  return {
    ...links[language],
    ...sender[language],
    ...wording[language],
    ...files[language],
    ...standing[language],
    ...policy[language],
    ...siteRules[language],
    ...history[language],
  };
}

export const REASONS = Object.fromEntries(LANGUAGES.map((each) => [each, reasonsIn(each)])) as Sentences<Evidence>;
