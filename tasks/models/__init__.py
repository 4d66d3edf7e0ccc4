"""The embedder and the reranker: exported once, then served without torch."""
