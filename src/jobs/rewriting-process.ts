// The program of the process in rewriter.ts. It is asked only for edits, which need no scanner.
import { answerRequests } from "../scan/pool/answer-requests.js";
import type { Scanner } from "../scan/scanner.js";

process.title = "mailweir rewriter";
answerRequests(async () => ({}) as Scanner);
