// The program that each scanner process runs.

import { collectLessOften, optimiseLater } from "../../jit.js";
import { loadScanner, type ScanOptions } from "../../scan/load-scanner.js";
import { answerRequests } from "./answer-requests.js";
import { loadWarmScanner } from "./warm-up.js";

process.title = "mailweir scanner";
optimiseLater();
collectLessOften();
answerRequests((options: ScanOptions & { warmUp?: boolean }) =>
  (options.warmUp ? loadWarmScanner : loadScanner)(options),
);
