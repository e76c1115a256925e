// The program that each scanner process runs.

import { optimiseLater } from "../../jit.js";
import { loadScanner, type ScanOptions } from "../../scan/load-scanner.js";
import { answerRequests } from "./answer-requests.js";
import { loadWarmScanner } from "./warm-up.js";

process.title = "mailweir scanner";
optimiseLater();
answerRequests((options: ScanOptions & { warmUp?: boolean }) =>
  (options.warmUp ? loadWarmScanner : loadScanner)(options),
);
