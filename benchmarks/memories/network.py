"""The classifier's network: how it is trained, and written as int8 ONNX."""

import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from benchmarks.memories.material import Example
from benchmarks.memories.teaching import Course
from claude_mem.tasks.models import classifier as heads
from claude_mem.tasks.models.words import Words

LEARNING_RATE, NEW_LEARNING_RATE = 2e-4, 1e-3
BATCH_TOKENS, BATCHES_A_STEP = 560, 4
WORD_DROPOUT = 0.05
PADDING = 3  # as a side
EITHER = {"keeps": ["repeats", "both"]}
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # which halves the time


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            heads.BASE_MODEL,
            dtype=torch.float32,
            add_pooling_layer=False,
            attn_implementation="eager",  # the faster one for short texts on a CPU
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0,
        )
        self.encoder.embeddings.word_embeddings = None
        width = self.encoder.config.hidden_size
        self.marks = nn.Linear(4, width, bias=False)
        nn.init.normal_(self.marks.weight, std=0.01)
        self.heads = nn.Linear(2 * width, heads.ACTIVITY.start + len(heads.ACTIVITIES))

    def forward(self, words: torch.Tensor, sides: torch.Tensor) -> torch.Tensor:
        # Each word of a pair is told its side, and how nearly the other side has it too.
        unit = functional.normalize(words, dim=-1)
        across = sides[:, :, None] * sides[:, None, :] == 2
        echo = (unit @ unit.transpose(1, 2) * across).amax(-1)
        marks = torch.stack([(sides == 1).float(), (sides == 2).float(), echo, echo**8], -1)
        present = sides != PADDING
        states = self.encoder(
            inputs_embeds=words + self.marks(marks), attention_mask=present
        ).last_hidden_state
        mean = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        return self.heads(torch.cat([states[:, 0], mean], -1))


def train(
    network: Network, course: Course, words: Words, passes: int, rate: float, checkpoint: Path
) -> None:
    """Goes on from `checkpoint`, if a run that was cut short left one."""
    batches = [batch for _ in range(passes) for batch in _batches(course.one_pass(), words)]
    steps = len(batches) // BATCHES_A_STEP
    new = [*network.marks.parameters(), *network.heads.parameters()]
    groups = [{"params": network.encoder.parameters()}, {"params": new, "lr": NEW_LEARNING_RATE}]
    optimizer = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: rate * min((step + 1) / 30, 1 - step / steps)
    )
    parts = (network, optimizer, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    network.train()
    torch.set_num_threads(1)  # a batch on each core is quicker than all cores on each batch
    cores = ThreadPoolExecutor(os.cpu_count())
    for step in range(schedule.last_epoch, steps):
        taken = batches[step * BATCHES_A_STEP : (step + 1) * BATCHES_A_STEP]
        learn = partial(_learn, network, words, sum(map(len, taken)))
        total = sum(cores.map(learn, taken))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 100 == 0 or step == steps - 1:
            print(f"step {step} of {steps}: loss {total:.2f}", flush=True)
            unfinished = checkpoint.with_suffix(".unfinished")
            torch.save([part.state_dict() for part in parts], unfinished)
            unfinished.replace(checkpoint)
    network.eval()


def export(network: Network, words: Words, file: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        torch.onnx.export(
            network,
            _inputs([Example("We use MySQL.", "We switched to PostgreSQL.")], words),
            f"{scratch}/float32.onnx",
            input_names=["words", "sides"],
            dynamic_axes={"words": {1: "tokens"}, "sides": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits, because processors without VNNI overflow on eight.
        quantize_dynamic(
            f"{scratch}/float32.onnx",
            file,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            op_types_to_quantize=["MatMul"],
        )


def _learn(network: Network, words: Words, count: int, batch: list[Example]) -> float:
    vectors, sides = _inputs(batch, words)
    kept = (torch.rand(sides.shape) > WORD_DROPOUT) | (sides > 0)
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        scores = network(vectors * kept[..., None], sides).float()
    loss = _loss(scores, batch) / count
    loss.backward()
    return loss.item()


def _batches(examples: list[Example], words: Words) -> Iterator[list[Example]]:
    """Of like length, so that little is spent on padding."""
    sized = [(len(words(one.text, one.later)[1]), random.random(), one) for one in examples]
    batches = [[]]
    for size, _, one in sorted(sized):
        if size * len(batches[-1]) >= BATCH_TOKENS:
            batches.append([])
        batches[-1].append(one)
    return iter(random.sample(batches, len(batches)))


def _inputs(batch: Sequence[Example], words: Words) -> tuple[torch.Tensor, torch.Tensor]:
    vectors, sides = zip(*(words(one.text, one.later) for one in batch), strict=True)
    return (
        pad_sequence(list(map(torch.from_numpy, vectors)), batch_first=True),
        pad_sequence(list(map(torch.from_numpy, sides)), batch_first=True, padding_value=PADDING),
    )


def _loss(scores: torch.Tensor, batch: Sequence[Example]) -> torch.Tensor:
    truths, weights = torch.zeros_like(scores), torch.zeros_like(scores)
    for truth, weight, one in zip(truths.numpy(), weights.numpy(), batch, strict=True):
        asked = one.activities is not None and [it in one.activities for it in heads.ACTIVITIES]
        for head, known, share in (
            (heads.LASTS, one.lasts, 1),
            (heads.ALONE, one.alone, 0.5),
            (heads.EVERYWHERE, one.everywhere, 0.6),
            (heads.ACTIVITY, asked or None, 0.7),
        ):
            if known is not None:
                truth[head], weight[head] = known, share

    def one_of(head: slice, right: list[list[bool]]) -> torch.Tensor:
        """Where none is marked right, all are, and nothing is lost."""
        wrong = torch.tensor([[any(row) and not one for one in row] for row in right])
        return -scores[:, head].log_softmax(1).masked_fill(wrong, -1e4).logsumexp(1).sum()

    types = [[name == one.type for name in heads.TYPES] for one in batch]
    relations = [
        [name in EITHER.get(one.relation, [one.relation]) for name in heads.RELATIONS]
        for one in batch
    ]
    return (
        functional.binary_cross_entropy_with_logits(scores, truths, weights, reduction="sum")
        + 0.4 * one_of(heads.TYPE, types)
        + 1.5 * one_of(heads.RELATION, relations)
    )
