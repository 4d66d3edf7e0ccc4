import numpy as np

from claude_mem.daemon.index import vectors
from claude_mem.daemon.index.tables import Index
from claude_mem.daemon.store import embeddings, items
from claude_mem.daemon.store.database import Database


def test_past_the_exact_limit_the_sign_scan_finds_the_nearest_allowed_row(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "EXACT", 100)
    monkeypatch.setattr(vectors, "RESCORED", 20)
    monkeypatch.setattr(vectors, "WEIGHED", 200)
    stored = np.random.default_rng(0).normal(0.3, 1, (3000, 96)).astype(np.float32)
    stored[2500] = stored[2000] + 0.3 * stored[2500]
    stored /= np.linalg.norm(stored, axis=1, keepdims=True)
    database = Database(tmp_path / "memory.db")
    with database.write() as db:
        for vector in stored:
            embeddings.put_vector(
                db, items.add(db, items.Position(1, None, 0, 0), items.Source.USER, "x"), vector, ""
            )
    with database.read() as db, Index().open(db, None) as table:
        cosines = vectors.Cosines(db, table.vectors, stored[2000])
        assert cosines.best(1, None).tolist() == [2000]
        assert cosines.best(1, np.arange(3000) != 2000).tolist() == [2500]
        rows = np.array([5, 2500, 2999])
        assert np.allclose(cosines.of(rows), stored[rows] @ stored[2000], atol=0.01)
