// Which models the scanner uses.
import { filePath } from "../../values.js";

export const scanSection = {
  models: filePath
    .optional()
    .describe('A folder of models, in place of those that ship. "mailweir models use" overrides it.'),
};
