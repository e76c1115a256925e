# Hands a message that was moved or copied to the folder to bin/mailweir-report. It stays in the folder.
require ["copy", "environment", "imapsieve", "variables", "vnd.dovecot.pipe"];

if environment :matches "imap.user" "*" {
  pipe :copy "mailweir-report" ["${1}"];
}
