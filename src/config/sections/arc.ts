// Settings for sealing mail that we edit, so that a later receiver can learn what we saw before its DKIM broke.
import { z } from "zod";
import { domainName, filePath } from "../../values.js";

export const arcSection = {
  arc: z
    .strictObject({
      domain: domainName.describe("The domain that seals."),
      selector: domainName.describe("The public key is at SELECTOR._domainkey.DOMAIN."),
      key: filePath.describe("The private RSA key, as PEM."),
    })
    .optional()
    .describe("Adds an ARC seal to mail whose subject or body is changed. Needs dns.enabled."),
};

export type ArcSettings = z.output<typeof arcSection.arc>;
