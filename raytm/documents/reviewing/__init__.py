"""Sending any document to a reviewer as XLIFF, and taking the corrections back."""
