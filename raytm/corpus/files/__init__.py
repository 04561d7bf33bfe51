"""What the stages read and write: corpora, shards, the glossary and cached translations."""
