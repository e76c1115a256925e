# Files phishing into Junk, for sites that would rather not hold mail. Have Mailweir deliver it, with its warning:
#
#   policy:
#     actions: { phishing: rewrite }
#
# With Dovecot, name this file in sieve_before. Mailweir removes any X-Mailweir-* header that a sender wrote.
require ["fileinto", "mailbox"];

if header :matches "X-Mailweir-Verdict" "phishing;*" {
  fileinto :create "Junk";
  stop;
}
