"""The translation memory: reviewed translations, indexed and ranked for reuse."""
