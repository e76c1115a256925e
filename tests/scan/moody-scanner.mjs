// A scanner process for the pool's tests. The body of a message tells it how to misbehave.
// It is plain JavaScript on the built code, as it is started some forty times.
import { existsSync, writeFileSync } from "node:fs";
import { TooCostly } from "../../dist/src/plugins/errors.js";
import { answerRequests } from "../../dist/src/scan/pool/answer-requests.js";
import { UserError } from "../../dist/src/user-error.js";

answerRequests(async ({ name }) => {
  if (name === "broken") throw new UserError("no model");
  const hoard = [];
  return {
    faults: () => [],
    async scan(raw, _context, { quick, fatal, onPlace }) {
      const [order, file] = raw.toString().split("\r\n\r\n")[1].split(" ");
      if (order === "costly" && quick) throw new TooCostly();
      while (order === "spin");
      if (order === "spin-on-file" && fatal.length === 0) {
        onPlace?.({ plugin: "pdf", file: 2 });
        for (;;);
      }
      while ((order === "wait" || order === "costly") && !existsSync(file));
      while (order === "fill-heap") hoard.push(new Array(100_000).fill(hoard.length));
      while (order === "fill-buffers") if (hoard.length < 40) hoard.push(Buffer.alloc(10_000_000, 1));
      if (order === "throw" || name === "buggy") throw new Error("a bug");
      if ((order === "die" || order === "stall") && !(file && existsSync(file))) {
        if (file) writeFileSync(file, "");
        process.kill(process.pid, order === "die" ? "SIGKILL" : "SIGSTOP");
      }
      const length = order === "links" ? 50_000 : 0;
      const links = Array.from({ length }, (_, n) => ({ url: `u${n}`, target: "t", text: "", risk: n / length }));
      return {
        subject: fatal?.length ? JSON.stringify(fatal) : `${name} read ${raw.length}`,
        messageId: String(process.pid),
        assessment: { risk: order === "nan" ? Number.NaN : 0, links },
      };
    },
    checkUrl(url) {
      throw new UserError(`${url} is no web address`);
    },
  };
});
