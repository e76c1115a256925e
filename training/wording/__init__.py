"""The wording model: a multilingual encoder, distilled into a small int8 student."""
