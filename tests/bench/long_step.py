"""Made-up traces of steps with many kernels, in layers that are all different and so never fold."""

import json
import random
from pathlib import Path

N_STEPS = 10
KERNELS_PER_LAYER = 10


def write_trace(path: Path, n_kernels: int, changed_share: float) -> Path:
    """Every 50th kernel runs on a side stream."""
    events: list[dict[str, object]] = []

    def add(category: str, name: str, start: int, length: int,
            arguments: dict[str, object]) -> None:
        events.append({"ph": "X", "cat": category, "name": name, "pid": 1, "tid": 1, "ts": start,
                       "dur": length, "args": arguments})

    for step in range(N_STEPS):
        chance = random.Random(1)
        first = 1000 + step * n_kernels * 20
        add("user_annotation", f"ProfilerStep#{step}", first, n_kernels * 20, {})
        for i in range(n_kernels):
            start, kind = first + 20 * i, chance.randrange(40)
            size = 64 * chance.randrange(1, 9) + (chance.random() < changed_share)
            if i % KERNELS_PER_LAYER == 0:
                add("python_function", f"nn.Module: Layer_{i // KERNELS_PER_LAYER}", start + 1,
                    20 * KERNELS_PER_LAYER - 2, {})
            add("cpu_op", f"aten::op{kind}", start + 2, 9, {"Input Dims": [[size, 512]]})
            add("cuda_runtime", "cudaLaunchKernel", start + 3, 2, {"correlation": start})
            add("kernel", f"kernel{kind}", start + 8, 9,
                {"correlation": start, "stream": 7 if i % 50 else 9})
    path.write_text(json.dumps({"traceEvents": events}))
    return path
