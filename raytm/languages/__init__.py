"""What differs by language: tags, words, sentences, numbers, inflection, Moses and OpenCC."""
