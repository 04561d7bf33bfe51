"""From raw corpora to tagged training rows, on Ray Data."""
