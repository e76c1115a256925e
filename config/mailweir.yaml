# Mailweir's configuration. docs/configuration.md leads to every key.
# After a change, restart the service and run `mailweir doctor`.

# Held mail, the message log and the keys.
dataDir: /var/lib/mailweir

# All your mail domains, each subdomain by name. Their look-alikes raise the risk.
domains: [example.org]

# Who gets summaries, alerts and requests for release.
admins: [admin@example.org]

# Networks whose mail is all outgoing, as is mail sent with SASL.
# outgoingNetworks: [192.0.2.0/24]

# Backup MX hosts, which are believed about the client that they had.
# trustedRelays: [198.51.100.25]

# Health, readiness and Prometheus metrics.
# monitoring: { listen: 127.0.0.1:9825 }

policy:
  # Mailing lists and addresses that forward outside. An edit would break the sender's DKIM signature there.
  # headersOnly: [announce@example.org]

  # People whom a phisher might pose as.
  # protectedNames: [Ann Example]

  # While true, Mailweir only adds headers and keeps its log. When the log looks right, set it to false:
  # suspicious mail is then tagged, and phishing is held.
  monitorOnly: true

# Where Postfix finds the milter.
milter:
  listen: 127.0.0.1:8891

relay:
  # Postfix's ports for Mailweir's own mail, for released mail, and for sign-in links.
  reinject: 127.0.0.1:10026
  release: 127.0.0.1:10027
  direct: 127.0.0.1:10028

# The review pages. `mailweir sign-in` prints a link to them.
web:
  # Their address behind your HTTPS reverse proxy. With it, reports link to the pages,
  # and links in suspicious mail lead through a warning page.
  # publicUrl: https://mail-review.example.org

  listen: 127.0.0.1:8025
