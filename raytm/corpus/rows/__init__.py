"""What several stages need of rows: their random draws, and their spans."""
