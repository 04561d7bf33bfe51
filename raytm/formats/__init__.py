"""The file formats that glossaries and corpora share."""
