"""The translation memory: reviewed translations, indexed and ranked for reuse."""

NEAR = 50
"""The least score of a near match. Below it, sources share little but small words."""
