"""From the classifier's odds to the probability that a sentence of a real prompt lasts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from benchmarks.memories.labelled import Prompt
from benchmarks.memories.material import Example, real_sentences
from claude_mem.tasks.extract import judge
from claude_mem.tasks.models.classifier import Classifier

LEAST_PROJECTS = 3  # that use a phrase, so that none is a project's own
LASTING_WEIGHT = 4
# Real histories hold few plain statements, which must be kept all the same.
WRITTEN_WEIGHT = 0.3


def phrase_weights(prompts: Sequence[Prompt]) -> dict[str, float]:
    lasts, projects = {}, defaultdict(set)
    for prompt in prompts:
        for sentence in real_sentences(prompt):
            lasts[sentence.text.lower()] = sentence.lasts
            for phrase in judge.phrases(sentence.text):
                projects[phrase].add(prompt.project)
    common = sorted(phrase for phrase, users in projects.items() if len(users) >= LEAST_PROJECTS)
    table = CountVectorizer(analyzer=judge.phrases, vocabulary=common).transform(lasts)
    # Each sentence counts as a yes and as a no, by its probability.
    chances = np.array(list(lasts.values()))
    shares = np.concatenate([LASTING_WEIGHT * chances, 1 - chances])
    model = LogisticRegression(C=0.15).fit(
        vstack([table, table]), np.repeat([True, False], len(lasts)), shares
    )
    weights = model.coef_[0].round(2).tolist()
    return {one: weight for one, weight in zip(common, weights, strict=True) if abs(weight) > 0.02}


def sign_weights(
    prompts: Sequence[Prompt],
    written: Sequence[Example],
    phrases: dict[str, float],
    classifier: Classifier,
) -> judge.Signs:
    """On texts that neither the classifier nor the phrases were fitted on. Prints how they do."""
    texts = [(one.message.text, bool(one.lasting), True) for one in prompts if not one.unsure]
    texts += [(one.text, bool(one.lasts), False) for one in written]
    of_phrases, rows = judge.Calibration({}, phrases).of_phrases, []
    for text, lasts, is_real in texts:
        said = judge.with_signs(text, classifier)
        if read := [signs | {"phrases": of_phrases(one.text)} for one, signs in said if signs]:
            best = max(read, key=lambda signs: signs["odds"] + 2 * signs["phrases"])
            rows.append((list(best.values()), lasts, is_real))
    table, lasts, real = map(np.array, zip(*rows, strict=True))
    model = LogisticRegression(max_iter=500).fit(table, lasts, np.where(real, 1, WRITTEN_WEIGHT))
    chances = model.predict_proba(table)[:, 1]
    _report("Real prompts", lasts[real], chances[real])
    _report("Written sentences", lasts[~real], chances[~real])
    weights = {"bias": model.intercept_[0], **dict(zip(best, model.coef_[0], strict=True))}
    return {name: round(float(weight), 3) for name, weight in weights.items()}


def _report(name: str, lasts: np.ndarray, chances: np.ndarray) -> None:
    print(f"{name} left out: average precision {average_precision_score(lasts, chances):.2f}")
    for least in (judge.KEPT, judge.SUGGESTED):
        kept = chances >= least
        print(
            f"  from {least}: precision {lasts[kept].mean():.2f}, recall {kept[lasts].mean():.2f},"
            f" F1 {2 * lasts[kept].sum() / (kept.sum() + lasts.sum()):.2f}"
        )
