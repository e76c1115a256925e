"""Reproduces the methods of five papers on phishing detection, and sets the link model's recipe beside them."""
