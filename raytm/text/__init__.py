"""What differs by language: words, stems, sentences, scripts and Moses."""
