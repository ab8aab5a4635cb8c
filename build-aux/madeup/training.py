# SPDX-License-Identifier: MIT
"""The program that a cluster runs: it trains the model of graph.py, with sharded weights."""

import itertools
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, Optional

from .cluster import AUTOGRAD_THREAD, MAIN_THREAD, Block, Cluster
from .job import FIRST_STEP, MS, Recipe, Step

Shape = list[int]

TOKENS, WIDTH, WIDE = 4096, 1024, 4096
NARROW_SHAPE, WIDE_SHAPE, HEADS_SHAPE = [TOKENS, WIDTH], [TOKENS, WIDE], [4, 16, 1024, 64]
BLOCK_WEIGHTS = 12 * WIDTH * WIDTH
EMBEDDING_SHAPE = [8192, WIDTH]
FLOP_PER_NS = 60_000
DISPATCH_NS = 9_000
TYPES = {"BFloat16": 2, "Float": 4}


class Operator(NamedTuple):
    name: str
    inputs: list[Shape]
    output_bytes: int
    kernel: str
    duration: float
    gradient: str
    blocks: int = 1024
    input_type: str = "c10::BFloat16"


class Saved(NamedTuple):
    """What the backward pass needs of an operator that ran."""

    operator: Operator
    sequence: int
    output: Block


def matmul(inner: int, outer: int, tile: int = 128) -> Operator:
    duration = 2 * TOKENS * inner * outer / FLOP_PER_NS * (1 if tile == 128 else 0.92)
    return Operator("aten::mm", [[TOKENS, inner], [inner, outer]], 2 * TOKENS * outer, "MatMul",
                    duration, "MmBackward0", TOKENS // tile * outer // 128)


def pointwise(name: str, inputs: list[Shape], kernel: str, gradient: str, ns: int) -> Operator:
    return Operator(name, inputs, 2 * math.prod(inputs[0]), kernel, ns, gradient)


EMBEDDING = Operator("aten::embedding", [EMBEDDING_SHAPE, [TOKENS]], 2 * TOKENS * WIDTH,
                     "Embedding", 40_000, "EmbeddingBackward0")
NORM = pointwise("aten::native_layer_norm", [NARROW_SHAPE], "LayerNorm",
                 "NativeLayerNormBackward0", 40_000)
ATTENTION = pointwise("aten::_scaled_dot_product_flash_attention", [HEADS_SHAPE] * 3,
                      "FlashAttention", "ScaledDotProductFlashAttentionBackward0", 300_000)
RESIDUAL = pointwise("aten::add", [NARROW_SHAPE] * 2, "Add", "AddBackward0", 30_000)
BIAS = pointwise("aten::add", [WIDE_SHAPE, [WIDE]], "BiasAdd", "AddBackward0", 90_000)
CAST = Operator("aten::_to_copy", [WIDE_SHAPE], 4 * TOKENS * WIDE, "Cast", 100_000,
                "ToCopyBackward0")
GELU = pointwise("aten::gelu", [WIDE_SHAPE], "Gelu", "GeluBackward0", 120_000)._replace(
    input_type="float")
FUSED = pointwise("fused::bias_gelu", [WIDE_SHAPE, [WIDE]], "FusedBiasGelu",
                  "BiasGeluBackward", 110_000)
LOSS = Operator("aten::cross_entropy_loss", [NARROW_SHAPE, [TOKENS]], 512, "CrossEntropy", 90_000,
                "NllLossBackward0")


def count_blocks(recipe: Recipe) -> int:
    """A block has two collectives. The others are all-reduces at the end of the step."""
    return max(recipe.operators // 2 - 1, 0)


class Training:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.cluster = Cluster(recipe)
        self.sequences = itertools.count(100 * recipe.run + 1)
        self.saved: list[Saved] = []
        self.n_collectives = 0

    def frame(self, name: str) -> AbstractContextManager[None]:
        return self.cluster.span("python_function", name, {})

    def annotate(self, name: str) -> AbstractContextManager[None]:
        return self.cluster.span("user_annotation", name, {})

    @contextmanager
    def module(self, name: str, forward: str) -> Iterator[None]:
        with self.frame(f"nn.Module: {name}"), self.frame(f"{forward}: forward"):
            yield

    @contextmanager
    def call(self, name: str, inputs: list[Shape], input_type: str,
             sequence: Optional[int] = None) -> Iterator[None]:
        arguments = {"Input Dims": inputs, "Input type": [input_type] * len(inputs)}
        link = {} if sequence is None else {"Sequence number": sequence, "Fwd thread id": 0}
        with self.cluster.span("cpu_op", name, arguments | link):
            self.cluster.spend(DISPATCH_NS)
            yield

    def apply(self, *operators: Operator) -> None:
        for operator in operators:
            sequence = next(self.sequences)
            self.cluster.mark("s", "fwdbwd", "fwdbwd", f'"id": {sequence}')
            with self.call(operator.name, operator.inputs, operator.input_type, sequence):
                output = self.cluster.allocate(operator.output_bytes)
                self.cluster.launch(operator.kernel, operator.duration, operator.blocks)
            self.saved.append(Saved(operator, sequence, output))

    def differentiate(self, saved: Saved) -> None:
        operator, cluster = saved.operator, self.cluster
        link = {"Sequence number": saved.sequence, "Fwd thread id": 1}
        name = f"autograd::engine::evaluate_function: {operator.gradient}"
        with cluster.span("cpu_op", name, link):
            cluster.mark("f", "fwdbwd", "fwdbwd", f'"id": {saved.sequence}, "bp": "e"')
            with cluster.span("cpu_op", operator.gradient, link):
                if operator.name == "aten::mm":
                    (rows, inner), (_, outer) = operator.inputs
                    for inputs in [[rows, outer], [outer, inner]], [[inner, rows], [rows, outer]]:
                        with self.call(operator.name, inputs, operator.input_type):
                            cluster.launch(operator.kernel, operator.duration, operator.blocks)
                elif operator != RESIDUAL:
                    factor = 2.5 if operator == ATTENTION else 1.2
                    cluster.spend(DISPATCH_NS)
                    cluster.launch(f"{operator.kernel}Grad", operator.duration * factor)
            cluster.free(saved.output)

    def communicate(self, name: str, dtype: str, n_in: int, n_out: int) -> int:
        self.n_collectives += 1
        if self.recipe.extra_op and self.n_collectives == self.recipe.operators // 2 + 1:
            self.communicate("broadcast", "Float", 4096, 4096)
        arguments = {
            "Collective name": name, "In msg nelems": n_in, "Out msg nelems": n_out,
            "dtype": dtype, "Group size": self.recipe.ranks, "Process Group Name": "0",
            "Process Group Description": "dp",
        }
        with self.cluster.span("cpu_op", f"c10d::{name}_", {}):
            with self.cluster.span("cpu_op", "record_param_comms", arguments):
                self.cluster.spend(3 * DISPATCH_NS)
                return self.cluster.communicate(TYPES[dtype] * max(n_in, n_out), arguments)

    def gather_weights(self) -> int:
        with self.frame("sharding.py(31): gather_weights"):
            shard = BLOCK_WEIGHTS // self.recipe.ranks
            return self.communicate("_allgather_base", "BFloat16", shard, BLOCK_WEIGHTS)

    def load_batch(self) -> None:
        cluster = self.cluster
        with self.annotate("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"):
            with self.frame("data.py(27): __getitem__"), self.frame("data.py(48): tokenize"):
                cluster.spend(1.3 * MS)
                if 0 <= self.recipe.late_rank < self.recipe.ranks:
                    cluster.ranks[self.recipe.late_rank].now += cluster.vary(9 * MS, 0.05)
        with self.call("aten::copy_", [[TOKENS]] * 2, "long int"):
            cluster.copy("Memcpy HtoD (Pinned -> Device)", 8 * TOKENS)

    def run_block(self, index: int) -> None:
        with self.module(f"Block_{index}", "model.py(62)"):
            with self.module(f"Attention_{index}", "model.py(18)"):
                square = matmul(WIDTH, WIDTH)
                self.apply(NORM, square, square, square, ATTENTION, square)
            self.apply(RESIDUAL)
            with self.module(f"FeedForward_{index}", "model.py(41)"):
                self.apply(NORM, matmul(WIDTH, WIDE, 256 if self.recipe.fuse else 128))
                with self.frame("model.py(35): activate"):
                    self.apply(*([FUSED] if self.recipe.fuse else [BIAS, CAST, GELU]))
                self.apply(matmul(WIDE, WIDTH))
            self.apply(RESIDUAL)

    def run_forward(self) -> set[int]:
        """Gathers a block's weights during the one before. Returns where in `saved` each starts."""
        n_blocks, starts = count_blocks(self.recipe), set()
        with self.module("Transformer_0", "model.py(84)"):
            gathered = self.gather_weights() if n_blocks > 0 else 0
            self.apply(EMBEDDING)
            for index in range(n_blocks):
                self.cluster.hold_compute(gathered)
                if index + 1 < n_blocks:
                    gathered = self.gather_weights()
                starts.add(len(self.saved))
                self.run_block(index)
            self.apply(LOSS)
        return starts

    def run_backward(self, block_starts: set[int]) -> None:
        shard = BLOCK_WEIGHTS // self.recipe.ranks
        with self.frame("torch/_tensor.py(570): backward"):
            self.cluster.thread = AUTOGRAD_THREAD
            while self.saved:
                self.differentiate(self.saved.pop())
                if len(self.saved) in block_starts:
                    self.communicate("_reduce_scatter_base", "Float", BLOCK_WEIGHTS, shard)
            self.cluster.thread = MAIN_THREAD

    def finish_step(self) -> None:
        cluster = self.cluster
        with self.frame("sharding.py(58): reduce_the_rest"):
            for index in range(self.recipe.operators - 2 * count_blocks(self.recipe)):
                count = math.prod(EMBEDDING_SHAPE) if index == 0 else 1024
                cluster.hold_compute(self.communicate("allreduce", "Float", count, count))
        with self.annotate("Optimizer.step#AdamW.step"):
            with self.call("aten::_fused_adamw_", [], "float"):
                cluster.launch("FusedAdamW", 600_000)
        with self.frame("train.py(71): log_loss"), self.call("aten::item", [[]], "float"):
            cluster.copy("Memcpy DtoH (Device -> Pageable)", 4)
            cluster.synchronize()

    def run(self) -> list[Step]:
        steps = []
        for number in range(FIRST_STEP, FIRST_STEP + self.recipe.steps):
            start = self.cluster.ranks[0].now
            self.n_collectives = 0
            with self.annotate(f"ProfilerStep#{number}"), self.frame("train.py(88): train_step"):
                self.load_batch()
                self.run_backward(self.run_forward())
                self.finish_step()
            steps.append(Step(number, start, self.cluster.ranks[0].now, []))
        return steps
