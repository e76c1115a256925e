// The program of the process in rewriter.ts. It is asked only for edits, so it loads no models.
import { answerRequests } from "../scan/pool/answer-requests.js";

function refuse(): never {
  throw new Error("This process only rewrites messages");
}

process.title = "mailweir rewriter";
answerRequests(async () => ({ scan: refuse, checkUrl: refuse, faults: () => [], close: async () => {} }));
