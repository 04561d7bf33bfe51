"""fairseq's checkpoints and dictionaries, read and written without fairseq."""
