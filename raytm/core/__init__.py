"""What every part stands on: errors, storage, fingerprints and records. No Ray, no PyTorch."""
