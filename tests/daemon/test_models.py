import contextlib
import os
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
from huggingface_hub import constants as hub

from benchmarks.harness import CACHE
from claude_mem.client.config import Config
from claude_mem.tasks.models import cache, unigram
from claude_mem.tasks.models.classifier import BASE_MODEL, Classifier
from claude_mem.tasks.models.exported import Manifest, download_folder
from claude_mem.tasks.models.reference import Reference
from claude_mem.tasks.models.serving import Embedder
from tests.helpers import eventually, found, injected

OTHER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["Why is the nightly build slow?", "缓存过期时间要加随机值", "see src/app.tsx:42 " * 200]


@pytest.fixture(scope="module")
def reference(embedder):
    """It also puts the model in Hugging Face's cache, where an export leaves nothing."""
    return Reference("embedder", embedder.name)


def agreement(embedder, reference):
    pairs = [(embedder([text])[0], reference(text)) for text in TEXTS]
    return min(ours @ theirs / np.linalg.norm(theirs) for ours, theirs in pairs)


def test_the_export_agrees_with_the_reference_on_new_texts(embedder, reference):
    assert embedder.manifest.passed
    assert agreement(embedder, reference) > 0.97


@pytest.mark.parametrize("missing", [["modules.json"], ["tokenizer*", "sentencepiece*"]])
def test_a_copy_of_which_another_program_fetched_a_part_is_passed_over(
    embedder, reference, tmp_path, monkeypatch, missing
):
    whole, model = Path(hub.HF_HUB_CACHE), "models--" + embedder.name.replace("/", "--")
    left_out = shutil.ignore_patterns(*missing)
    shutil.copytree(whole / model, tmp_path / model, ignore=left_out, copy_function=os.symlink)
    monkeypatch.setattr(hub, "HF_HUB_CACHE", str(tmp_path))
    assert agreement(embedder, Reference("embedder", embedder.name, whole, offline=True)) > 0.97


def test_texts_are_cut_as_sentencepiece_cuts_them(embedder):
    folder = CACHE / "claude-mem/models" / embedder.identity
    ours = unigram.Unigram(folder)
    theirs = sentencepiece.SentencePieceProcessor(model_file=str(folder / unigram.MODEL_FILE))
    odd = ["", " \n", "a\0b", "<s> ▁ </s>", "ｆｕｌｌ ﬁ Ü 😀𠀀𠀀!", "สวัสดี привет 안녕", "字" * 9000]
    for text in TEXTS + odd:
        assert ours(text, 512) == theirs.encode(text)[:512]


def test_a_model_that_failed_the_check_is_served_by_the_reference(embedder, reference, tmp_path):
    (folder := tmp_path / embedder.identity).mkdir()
    Manifest(passed=False, agreement=0.5, token_limit=512).write(folder)
    assert np.sum(Embedder(embedder.name, tmp_path)(TEXTS[:1]) * embedder(TEXTS[:1])) > 0.97


def test_a_damaged_export_is_dropped_to_be_built_again(tmp_path):
    name = Config().embedding_model
    (folder := tmp_path / cache.identity(name)).mkdir()
    Manifest(passed=True, agreement=1, token_limit=512).write(folder)
    with pytest.raises(cache.ModelError, match="damaged"):
        Embedder(name, tmp_path)
    assert not cache.is_prepared(name, tmp_path)


def test_another_model_embeds_everything_again(home, app):
    def vectors():
        with contextlib.closing(sqlite3.connect(home.ours / "memory.db")) as db:
            return dict(db.execute("SELECT item, vector FROM vectors"))

    folder = cache.prepare("embedder", OTHER_MODEL, CACHE / "claude-mem/models")
    assert not download_folder(folder).exists()
    for text in (
        "We decided that exports are streamed.",
        "I prefer small pull requests.",
        "Never deploy on Fridays.",
    ):
        home.converse(app, text, days_ago=1)
    home.sync()
    before = vectors()
    home.configure(embedding_model=OTHER_MODEL)
    assert home.sync()["model"] == {"name": OTHER_MODEL, "state": "ready"}
    assert vectors().keys() == before.keys()
    assert not set(vectors().values()) & set(before.values())
    assert "Fridays" in found(home, "which weekday is bad for a release?", app)[0]
    assert "streamed" in injected(home, "Are exports streamed?", app)
    assert injected(home, "Write a haiku about autumn", app) == ""


def test_the_reranker_is_fetched_when_a_search_first_wants_it(home, app):
    home.configure(reranker_model=str(home.path / "no-model"))
    home.converse(app, "We decided that exports are streamed.")
    assert home.sync()["problems"] == []
    assert found(home, "exports", app, fast=False)
    assert "reranker_model" in eventually(lambda: home.ask("status")["problems"])[0]


def test_the_classifier_names_a_damaged_export(tmp_path):
    (folder := tmp_path / cache.identity(BASE_MODEL)).mkdir()
    Manifest(passed=True, agreement=1, token_limit=512).write(folder)
    with pytest.raises(cache.ModelError, match=f"delete {folder}"):
        Classifier(tmp_path)
