// What staff and API tokens with limited rights may do, all in one place. A route that is not named here is closed to
// them. Administrators may use every route, and users those that say so.
import type { Grant } from "../../store/access/passes.js";
import type { Role, TokenScope } from "../../store/access/tables.js";

export const SCOPE_TEXTS: Readonly<Record<TokenScope, string>> = {
  scan: "Have messages and links judged",
  log: "Search the message log, and list held mail, reports and campaigns",
  events: "Read the event stream",
  mail: "Read and download held mail",
  release: "Release held mail, or confirm it as phishing",
  report: "Report mail as phishing for a user",
  retract: "Take delivered mail back, and stop campaigns",
  settings: "Read the settings and lists",
};

export const ROLE_NAMES: Readonly<Record<Role, string>> = {
  admin: "Administrator",
  "help-desk": "Help desk",
  "read-only": "Read-only",
  user: "User",
  scanner: "Token",
  scoped: "Token",
};

/** Those of a "scoped" token are its own. */
const SCOPES_OF_ROLE: Readonly<Partial<Record<Role, readonly TokenScope[]>>> = {
  "help-desk": ["scan", "log", "mail", "release"],
  "read-only": ["scan", "log", "events", "settings"],
  scanner: ["scan"],
};

export const ROUTES_OF_SCOPE: Readonly<Record<TokenScope | "any", readonly string[]>> = {
  any: ["GET /", "POST /sign-out"],
  scan: ["GET /check", "POST /check", "POST /api/v1/scan", "POST /api/v1/check-url"],
  log: [
    "GET /overview",
    "GET /quarantine",
    "GET /quarantine/:id",
    "GET /log",
    "GET /log/:id",
    "GET /trial",
    "GET /clicks",
    "GET /reports",
    "GET /campaigns",
    "GET /campaigns/:id",
    "GET /api/v1/reports",
    "GET /api/v1/campaigns/:id",
    "GET /api/v1/log/:id/copies",
    "GET /api/v1/quarantine",
    "GET /api/v1/log",
  ],
  events: ["GET /audit", "GET /api/v1/events"],
  mail: [
    "GET /quarantine/:id/preview",
    "GET /log/:id/preview",
    "GET /reports/:id/preview",
    "GET /api/v1/quarantine/:id",
    "GET /api/v1/quarantine/:id/raw",
  ],
  release: [
    "POST /quarantine",
    "POST /api/v1/quarantine/:id/release",
    "POST /api/v1/quarantine/:id/decline",
    "POST /api/v1/quarantine/:id/confirm",
    "POST /api/v1/quarantine/:id/unconfirm",
  ],
  report: ["POST /api/v1/reports"],
  retract: ["POST /api/v1/log/:id/retract", "POST /api/v1/campaigns/:id/stop", "POST /api/v1/reports/:id/dismiss"],
  settings: [
    "GET /settings",
    "GET /rules",
    "GET /rules/edit",
    "GET /lists",
    "GET /lists/export",
    "GET /lists/people",
    "GET /lists/feedback",
    "GET /lists/feeds",
    "GET /correspondents",
    "GET /jobs",
    "GET /api/v1/settings",
    "GET /api/v1/lists",
  ],
};

const ROUTES = Object.entries(ROUTES_OF_SCOPE).flatMap(([scope, routes]) =>
  routes.map((route) => ({
    route,
    scope: scope as TokenScope | "any",
    paths: new RegExp(`^${route.replace(":id", "[^/]+")}$`),
  })),
);

type Rights = Pick<Grant, "role" | "scopes">;

/** Neither an administrator nor a user: they see everyone's mail, and may do only what their scopes say. */
export const isLimited = ({ role }: Rights): boolean => role !== "admin" && role !== "user";

export const scopesOf = ({ role, scopes }: Rights): readonly TokenScope[] => SCOPES_OF_ROLE[role] ?? scopes ?? [];

export const lacks = (rights: Rights, scope: TokenScope): boolean =>
  isLimited(rights) && !scopesOf(rights).includes(scope);

/** `url` is the route's, as it was registered. */
export const scopeOfRoute = (method: string, url: string): TokenScope | "any" | undefined =>
  ROUTES.find(({ route }) => route === `${method === "HEAD" ? "GET" : method} ${url}`)?.scope;

export const isWithin = (rights: Rights, scope: TokenScope | "any" | undefined): boolean =>
  scope !== undefined && (scope === "any" || !lacks(rights, scope));

/** Whether a page should offer a link or a form. The guard decides who may use it. */
export function isOffered(rights: Rights | undefined, method: "GET" | "POST", path: string): boolean {
  if (!rights || !isLimited(rights) || path.startsWith("/sign-in") || path.startsWith("/click/")) return true;
  const request = `${method} ${path.split("?", 1)[0]}`;
  return isWithin(rights, ROUTES.find(({ paths }) => paths.test(request))?.scope);
}

/** As lists of tokens and the audit log say it. */
export const rightsText = (rights: Rights): string =>
  rights.role === "scoped" || rights.role === "scanner" ? scopesOf(rights).join(", ") : rights.role;
