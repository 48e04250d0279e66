"""Raw text to sentences, words and lemmas, with offsets into the text as given."""
