"""The Translator: lines in, a first pass, repairs, and checked translations out."""
