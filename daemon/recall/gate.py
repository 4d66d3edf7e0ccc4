from claude_mem.daemon.recall.hits import Hit


def relevant(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.cosine > 0.7 or hit.coverage > 0.6]
