"""The classifier's network: how it is trained, and written as int8 ONNX."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from benchmarks.memories.teaching import Course, Example
from claude_mem.tasks.models import classifier as heads
from claude_mem.tasks.models.words import Words

LEARNING_RATE, NEW_LEARNING_RATE = 1.2e-4, 1e-3
BATCH_TOKENS, BATCHES_A_STEP = 448, 3
WORD_DROPOUT = 0.05
PADDING = 3  # as a side
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # which halves the time


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            heads.BASE_MODEL,
            dtype=torch.float32,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0.05,
        )
        self.encoder.embeddings.word_embeddings = None
        width = self.encoder.config.hidden_size
        self.marks = nn.Linear(4, width, bias=False)
        nn.init.normal_(self.marks.weight, std=0.01)
        self.heads = nn.Linear(2 * width, heads.ACTIVITY.start + len(heads.ACTIVITIES))

    def take(self, weights: dict[str, torch.Tensor]) -> None:
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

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


def weights_in(file: Path) -> dict[str, torch.Tensor]:
    """What `export` wrote, by the network's own names."""
    graph = onnx.load(file).graph
    found = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            layer = ".".join(node.name.split("/")[1:-1])
            stored = node.input[1].removesuffix("quantized")
            found[f"{layer}.weight"] = (found[f"{stored}quantized"] * found[f"{stored}scale"]).T
    return found


def train(
    network: Network,
    course: Course,
    words: Words,
    passes: int,
    rate: float = 1,
    checkpoint: Path | None = None,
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
    if checkpoint and checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    network.train()
    for step in range(schedule.last_epoch, steps):
        taken = batches[step * BATCHES_A_STEP : (step + 1) * BATCHES_A_STEP]
        total = 0.0
        for batch in taken:
            vectors, sides = _inputs(batch, words)
            kept = (torch.rand(sides.shape) > WORD_DROPOUT) | (sides > 0)
            with torch.autocast("cpu", enabled=HAS_BFLOAT16):
                scores = network(vectors * kept[..., None], sides).float()
            loss = sum(map(_loss, scores, batch)) / sum(map(len, taken))
            loss.backward()
            total += loss.item()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            print(f"step {step} of {steps}: loss {total:.2f}", flush=True)
            if checkpoint:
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


def _loss(scores: torch.Tensor, example: Example) -> torch.Tensor:
    def yes_or_no(head: int | slice, truth: bool | list[bool]) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(
            scores[head], torch.tensor(truth).float(), reduction="sum"
        )

    def one_of(head: slice, names: Sequence[str], truth: str) -> torch.Tensor:
        return -scores[head].log_softmax(0)[names.index(truth)]

    if example.relation == "keeps":
        return -scores[heads.RELATION].log_softmax(0)[1:].logsumexp(0)
    if example.relation:
        return 1.5 * one_of(heads.RELATION, heads.RELATIONS, example.relation)
    loss = yes_or_no(heads.LASTS, example.lasts)
    if example.type:
        loss = loss + 0.4 * one_of(heads.TYPE, heads.TYPES, example.type)
    if example.everywhere is not None:
        loss = loss + 0.6 * yes_or_no(heads.EVERYWHERE, example.everywhere)
    if example.activities is not None:
        truth = [activity in example.activities for activity in heads.ACTIVITIES]
        loss = loss + 0.7 * yes_or_no(heads.ACTIVITY, truth)
    return loss
