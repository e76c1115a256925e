// Answers a browser whose request was not carried out. A form with a bad value comes back filled in, under the cause.
import type { FastifyReply } from "fastify";
import type { VNode } from "preact";
import { orPostmaster } from "../jobs/post.js";
import { UserError } from "../user-error.js";
import { AdministratorHint } from "./access/sign-in-pages.js";
import { carry, formOf, pageOfForm } from "./forms/carried.js";
import { Refusal } from "./refusal.js";
import type { WebParts } from "./site.js";
import { SoloPage } from "./ui/frame.js";
import { useView } from "./ui/view.js";

/** Without `error`, the fault is ours. */
export function answerWithError(site: WebParts, reply: FastifyReply, error: Error | undefined): FastifyReply {
  const { request } = reply;
  const { visitor, method, url } = request;
  if (visitor && method === "POST") {
    const [page, form] = [pageOfForm(request), formOf(request)];
    if (error instanceof UserError && form && carry(site, reply, { page, form, problem: error.message }))
      return reply.redirect(page, 303);
    return reply.page(<ErrorPage error={error} form={page} />);
  }
  // A mailed link makes a user even of an administrator, and a user is not told what others have.
  const admins = orPostmaster(site.config, site.policy.ownership.admins);
  if (error instanceof Refusal && !request.is404 && visitor?.role === "user" && admins.includes(visitor.holder)) {
    carry(site, reply, { page: url });
    return reply.page(<AsAdministrator />);
  }
  return reply.page(<ErrorPage error={error} />);
}

function AsAdministrator(): VNode {
  const { errors, frame } = useView().words;
  return (
    <SoloPage title={errors.asAdministrator} emblem={["key", "info"]}>
      <p>{errors.asAdministratorHelp}</p>
      <AdministratorHint />
      <a href="/">{frame.back}</a>
    </SoloPage>
  );
}

function ErrorPage({ error, form = "/" }: { error: Error | undefined; form?: string }): VNode {
  const { words, visitor } = useView();
  const { errors } = words;
  const refusals = {
    missing: [errors.missing, errors.missingHelp],
    forbidden: [errors.forbidden, ""],
    unknown: [errors.forbidden, ""],
    stale: [errors.invalid, errors.stale],
    tooMany: [errors.invalid, errors.tooMany],
  } as const;
  const [title, help] =
    error instanceof Refusal ? refusals[error.kind] : [errors.invalid, error?.message ?? errors.failed];
  return (
    <SoloPage title={title} emblem={["info", "neutral"]}>
      {help && <p>{help}</p>}
      {visitor && <a href={form}>{form === "/" ? words.frame.back : errors.toForm}</a>}
    </SoloPage>
  );
}
