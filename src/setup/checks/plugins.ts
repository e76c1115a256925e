// Checks that the bundled plugins work on this machine, and that the block lists can be read.
import { modelsInUse } from "../../models/choice.js";
import { faultsOfPlugins } from "../../scan/check-plugins.js";
import { loadScanner } from "../../scan/load-scanner.js";
import { type Check, fail, ok } from "./check.js";

const MEND_LIST = "mend the file or its download, or take it out of plugins.blockLists";
const MEND_LIBRARY =
  "install Mailweir again; on a virtual machine, first choose a processor type with x86-64-v2, such as host; " +
  "or name the plugin in plugins.disabled";

export const checkPlugins: Check = async ({ config }) => {
  const scanner = await loadScanner({ models: modelsInUse(config), plugins: config.plugins });
  const faults = await faultsOfPlugins(scanner, config.plugins).finally(() => scanner.close());
  if (faults.length === 0) return ok("those that are on read a sample with attachments, and no block list is faulty");
  return faults.map((fault) => fail(fault, fault.includes("block list") ? MEND_LIST : MEND_LIBRARY));
};
