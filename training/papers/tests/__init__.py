"""Run with `python -m unittest discover -s training/papers/tests -t .`, after `npm run build`."""
