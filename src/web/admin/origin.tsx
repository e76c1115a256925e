// Says where a setting's value comes from, and offers to undo one that was set in the pages.
import type { VNode } from "preact";
import type { Policy } from "../../live-policy/live-policy.js";
import type { Scope, SettingName } from "../../policy/settings.js";
import { Badge } from "../ui/blocks.js";
import { Button } from "../ui/controls.js";

export function Origin({ policy, scope, name }: { policy: Policy; scope: Scope; name: SettingName }): VNode {
  const setting = policy.setting(scope, name);
  return (
    <div class="row">
      {setting.origin === "store" ? <Badge tone="info">Set here</Badge> : <Badge tone="neutral">File or default</Badge>}
      {setting.scope !== scope && `for ${setting.scope || "the whole site"}`}
      {setting.scope === scope && setting.origin === "store" && (
        <Button look="quiet" name="reset" value={name}>
          Reset
        </Button>
      )}
    </div>
  );
}
