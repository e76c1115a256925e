"""Offline training of Mailweir's models, on features that the TypeScript code exports."""
