"""The wording model: a fine-tuned multilingual teacher, distilled into a small int8 student."""
