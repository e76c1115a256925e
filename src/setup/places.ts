// The three places in which Mailweir can stand. Each has a folder of the same name in config/postfix/.
import { dirname, join } from "node:path";

export const PLACES = ["milter", "front", "content-filter"] as const;
export type Place = (typeof PLACES)[number];

export const USUAL_CONFIG_FILE = "/etc/mailweir/mailweir.yaml";
export const SMTP_PORT = 25;

export const scriptBeside = (configFile: string): string => join(dirname(configFile), "postfix-setup.sh");
