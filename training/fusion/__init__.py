"""The fusion: one additive model over the signals of links, wording and sender."""
