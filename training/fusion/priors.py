"""What each signal is expected to weigh, in log-odds, before any mail is seen.

The fit may move a weight but not turn its sign. Where mail is scarce, as for the senders of real companies, the weight
stays near the expectation.
"""

# These hold for any message.
OF_CONTENT = {
    "wording-doubtful": 2.0,
    "wording-lure": 2.0,
    "wording-certain": 2.2,
    "wording-outlandish": 1.5,
    "wording-coins": 2.0,
    "wording-throughout": 2.5,
    "wording-prize": 0.5,
    "wording-alone": 1.0,
    "wording-beside-well-known": 1.0,
    "wording-ordinary": -1.5,
    "speaks-of-coins": 2.2,
    "attachment-only": 1.3,
    "subject-address": 1.0,
    "subject-code": 1.0,
    "answer-to-free-mail": 1.5,
    "disguised-letters": 2.0,
    "hidden-text": 1.0,
    "bad-link": 2.5,
    "lookalike-link": 2.0,
    "link-ip-address": 1.5,
    "link-text-address": 2.0,
    "link-text-brand": 1.0,
    "contact-elsewhere": 1.0,
    "callback-number": 4.0,
    "wallet-address": 3.0,
    "foreign-link-alone": 1.5,
    "foreign-link-beside-own": 0.5,
    "own-link": 1.5,
    "link-shortener-alone": 1.0,
    "link-shortener-beside-own": 0.2,
    "link-shared-hosting-alone": 1.0,
    "link-shared-hosting-beside-own": 0.2,
    "picture-only-alone": 2.0,
    "picture-only-beside-own": 0.5,
}

# These are fitted only on mail with its true headers, or with written ones.
OF_SENDER = {
    "link-not-senders": 1.0,
    "links-to-sender": -1.0,
    "links-to-established-sender": -2.5,
    "established-sender": -1.0,
    "lure-leads-to-stranger": 1.0,
    "false-reply": 1.5,
    "broken-sender": 2.5,
    "free-mail-sender": 0.7,
    "odd-sender-name": 1.0,
    "odd-sender-ending": 1.0,
    "odd-sender-subdomain": 1.0,
    "odd-sender-platform": 1.5,
    "odd-sender-mailbox": 1.0,
    "role-mismatch": 1.5,
    "name-mismatch": 0.7,
    "name-shows-address": 1.2,
    "lookalike-sender": 4.0,
    "sender-bears-brand": 1.0,
    "sender-claims-brand": 2.5,
    "sender-claims-brand-in-lure": 1.5,
    "brand-not-linked": 1.0,
    "subject-claims-brand": 1.2,
    "text-claims-brand": 0.8,
    "prize-in-brands-name": 1.3,
    "reply-to-free-mail": 2.0,
    "reply-elsewhere": 0.7,
}

PRIORS = OF_CONTENT | OF_SENDER
