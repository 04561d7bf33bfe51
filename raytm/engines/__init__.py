"""What turns sentences into sentences, with one module for each kind."""
