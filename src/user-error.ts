/** A fault that the user can mend. Its message is one line that names the cause and the fix; no stack is shown. */
export class UserError extends Error {
  override readonly name = "UserError";
}
