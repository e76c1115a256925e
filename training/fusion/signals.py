"""Which weights of the fusion are fitted, and which are set by reasoning. All are in log-odds."""

# Each is fitted from zero, and may only take this sign.
OF_CONTENT = {
    "wording-lure": 1,
    "wording-outlandish": 1,
    "wording-alone": 1,
    "wording-ordinary": -1,
    "subject-address": 1,
    "answer-to-free-mail": 1,
    "disguised-letters": 1,
    "hidden-text": 1,
    "foreign-link": 1,
    "link-ip-address": 1,
    "link-text-address": 1,
}
# The same, but only on mail with its true headers, or with written ones.
OF_SENDER = {
    "established-sender": -1,
    "links-to-established-sender": -1,
    "false-reply": 1,
    "second-free-mailbox": 1,
    "free-mail-sender": 1,
    "reply-to-free-mail": 1,
    "odd-sender-domain": 1,
    "odd-sender-mailbox": 1,
    "role-mismatch": 1,
    "name-mismatch": 1,
    "sender-claims-brand": 1,
    "text-claims-brand": 1,
}

REASONED = {
    # The corpus has under a hundred phishing messages with each of these.
    "lookalike-sender": 4.0,
    "lookalike-link": 2.0,
    "sender-bears-brand": 1.0,
    "broken-sender": 2.5,
    "callback-number": 3.5,
    "wallet-address": 3.0,
    "speaks-of-coins": 2.0,
    "attachment-only": 1.0,
    "picture-only": 1.5,
    "random-letters": 1.5,
    "link-shortener": 1.0,
    "link-text-brand": 1.0,
    "own-link": 1.5,
    # In the corpus these come with a fitted signal, and add nothing to it. A phisher can avoid that one alone.
    "bad-link": 2.5,
    "link-not-senders": 0.7,
    "link-shared-hosting": 0.7,
    "sender-claims-brand-in-lure": 1.5,
    # Few small firms are in the corpus with their true headers.
    "links-to-sender": -1.0,
}
