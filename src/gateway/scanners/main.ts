// The program that each scanner process runs.
import { loadScanner } from "../../scan/load-scanner.js";
import { optimiseLater } from "../jit.js";
import { answerRequests } from "./answer-requests.js";

process.title = "mailweir scanner";
optimiseLater();
answerRequests(loadScanner);
