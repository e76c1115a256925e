// Which models the scanner uses.
import { filePath } from "../values.js";

export const scanSection = {
  models: filePath.optional().describe("A folder of models that you trained. By default, those that ship."),
};
