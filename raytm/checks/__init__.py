"""The one verdict on a translation, `assess`, and a module for each of its checks."""
