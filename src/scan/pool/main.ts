// The program that each scanner process runs.
import { loadScanner } from "../load-scanner.js";
import { answerRequests } from "./answer-requests.js";

process.title = "mailweir scanner";
answerRequests(loadScanner);
