// What the page of a log entry offers after delivery.
import type { VNode } from "preact";
import { mayBeInMailbox, type Whereabouts } from "../../jobs/retraction/whereabouts.js";
import type { LogEntry } from "../../store/log.js";
import { Button, Form } from "../ui/controls.js";

interface Props {
  readonly entry: LogEntry;
  readonly copies: readonly Whereabouts[];
  readonly retracts: boolean;
}

export function AfterDelivery({ entry: { id }, copies, retracts }: Props): VNode | null {
  if (copies.length === 0) return null;
  const { length } = copies.filter(mayBeInMailbox);
  return (
    <Form action={`/log/${id}/retract`} class="row">
      <a class="button" href={`/campaigns/${id}`}>
        Trace the campaign
      </a>
      {retracts && length > 0 && (
        <Button icon="inbox" confirm="Move this message from the mailboxes into the quarantine?">
          {length === 1 ? "Take back its copy" : `Take back ${length} copies`}
        </Button>
      )}
    </Form>
  );
}
