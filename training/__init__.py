"""Offline training of Mailweir's models, on features that the TypeScript code exports."""

import os

# Otherwise onnxruntime and huggingface_hub report usage to their makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
