# SPDX-License-Identifier: MIT
"""Writes the kernel graph of a stack of like blocks, before and after a fusion pass."""

from pathlib import Path

from .job import Recipe

NODES_PER_BLOCK = 16

Edge = tuple[int, int]


def build(n_blocks: int, fuse: bool) -> tuple[list[str], list[Edge]]:
    labels = ["Embedding|bf16 [4096, 1024]"]
    edges: list[Edge] = []

    def add(label: str, *inputs: int) -> int:
        edges.extend((source, len(labels)) for source in inputs)
        labels.append(label)
        return len(labels) - 1

    residual = 0
    for _ in range(n_blocks):
        norm = add("LayerNorm|bf16 [4096, 1024]", residual)
        parts = [add(f"MatMul|{part}", norm) for part in ("query", "key", "value")]
        attention = add("FlashAttention|16 heads, causal", *parts)
        residual = add("Add|bf16 [4096, 1024]", residual, add("MatMul|output", attention))
        norm = add("LayerNorm|bf16 [4096, 1024]", residual)
        tile = "256 x 128" if fuse else "128 x 128"
        wide = add(f"MatMul|up, tile {tile}", norm, add("AllGather|weights, 24 MB"))
        bias = add("Parameter|bias [4096]")
        if fuse:
            active = add("FusedBiasGelu|bf16 [4096, 4096]", wide, bias)
        else:
            biased = add("BiasAdd|bf16 [4096, 4096]", wide, bias)
            active = add("Gelu|bf16 [4096, 4096]", add("Cast|to fp32", biased))
        residual = add("Add|bf16 [4096, 1024]", residual, add("MatMul|down", active))
    add("CrossEntropy|fp32 []", residual)
    return labels, edges


def format_dot(recipe: Recipe, purpose: str, labels: list[str], edges: list[Edge]) -> str:
    """Every run has other ids. Damage is planted last, so that it is the same in every pass."""
    ids = recipe.noise(purpose).sample(range(10 * len(labels)), len(labels))
    n_damaged = round(recipe.damage * len(labels))
    damaged = recipe.noise("damage").sample(range(len(labels)), 2 * n_damaged)
    deleted, relabelled = set(damaged[:n_damaged]), set(damaged[n_damaged:])

    lines = ["digraph {", "node [shape=record, style=rounded]"]
    for node, label in enumerate(labels):
        if node not in deleted:
            lines.append(f'n{ids[node]} [label="{{{label}{" (new)" * (node in relabelled)}}}"]')
    lines += [f"n{ids[a]} -> n{ids[b]}" for a, b in edges if a not in deleted and b not in deleted]
    return "\n".join(lines) + "\n}\n"


def write(folder: Path, recipe: Recipe) -> None:
    folder.mkdir(exist_ok=True)
    n_blocks = max(recipe.nodes // NODES_PER_BLOCK, 1)
    for name, fuse in ("model_0_traced.dot", False), ("model_1_fused.dot", recipe.fuse):
        (folder / name).write_text(format_dot(recipe, name, *build(n_blocks, fuse)))
