"""The optional LLM: what it is asked, and what is believed of its answers."""
