// The pages on the way in. None of them tells whether an address has a mailbox.
import type { VNode } from "preact";
import { MINUTE_MS } from "../../time.js";
import { Notice } from "../ui/blocks.js";
import { Button, Form, Input } from "../ui/controls.js";
import { SoloPage } from "../ui/frame.js";
import { useView } from "../ui/view.js";
import { LINK_LIFETIMES_MS } from "./links.js";

interface SignInProps {
  readonly provider: string | undefined;
  readonly next?: string;
  readonly problem?: "spent" | "expired" | "providerFailed";
}

export function SignInPage({ provider, next = "/", problem }: SignInProps): VNode {
  const words = useView().words.signIn;
  return (
    <SoloPage title={words.title}>
      {problem && (
        <Notice tone="suspicious" live>
          {words[problem]}
        </Notice>
      )}
      {provider && (
        <a class="button primary" href={`/sign-in/oidc?${new URLSearchParams({ next })}`}>
          {words.provider(provider)}
        </a>
      )}
      <p class="muted">{words.intro}</p>
      <Form action="/sign-in" class="stack" values={{ next }}>
        <Input type="email" name="address" label={words.address} required />
        <Button look={provider ? undefined : "primary"} icon="mail">
          {words.send}
        </Button>
      </Form>
      <AdministratorHint />
    </SoloPage>
  );
}

export function AdministratorHint(): VNode {
  return (
    <p class="small muted">
      {useView().words.signIn.administrators} <code>mailweir sign-in</code>
    </p>
  );
}

export function SentPage(): VNode {
  const words = useView().words.signIn;
  return (
    <SoloPage title={words.sentTitle} emblem={["mail", "info"]}>
      <p>{words.sent(LINK_LIFETIMES_MS.mail / MINUTE_MS)}</p>
    </SoloPage>
  );
}

/** Link scanners open every link in a mail, so opening one spends nothing; the button does. */
export function LinkPage({ holder, token, next }: { holder: string; token: string; next: string }): VNode {
  const words = useView().words.signIn;
  return (
    <SoloPage title={words.title} emblem={["key", "info"]}>
      <p>{words.continueAs(holder)}</p>
      <Form action="/sign-in/link" class="stack" values={{ token, next }}>
        <Button look="primary">{words.title}</Button>
      </Form>
    </SoloPage>
  );
}
