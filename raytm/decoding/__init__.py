"""From source ids to target ids: CTranslate2, and constrained search in PyTorch."""
