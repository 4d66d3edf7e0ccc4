"""Words, sentences and passages, in English and Chinese."""
