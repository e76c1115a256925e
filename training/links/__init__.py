"""Trains and measures the link model, on features that the TypeScript code exports."""
