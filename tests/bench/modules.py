# SPDX-License-Identifier: MIT
"""A made-up XLA module of any size, as HLO text and as the same nodes and edges in DOT."""

import random
from pathlib import Path
from typing import NamedTuple

FUSED = 8
OPCODES = ["add", "multiply", "subtract", "divide", "maximum"]


class Instruction(NamedTuple):
    name: str
    opcode: str
    operands: list[int]
    width: int


def make_fusions(count: int, edits: int) -> list[list[Instruction]]:
    """Each fusion has two parameters. With edits, that many opcodes and all names differ."""
    shape, changes = random.Random(1), random.Random(2)
    edited = set(changes.sample(range(count), edits))
    fusions = []
    for index in range(count):
        width = 64 << index % 4
        body = [Instruction(f"p.{index * FUSED + i + edits}", "parameter", [], width)
                for i in (0, 1)]
        for i in range(2, FUSED):
            opcode = shape.choice(OPCODES)
            opcode = "power" if index in edited and i == 4 else opcode
            body.append(Instruction(f"{opcode}.{index * FUSED + i + edits}", opcode,
                                    [i - 1, shape.randrange(i)], width))
        fusions.append(body)
    return fusions


def write_hlo(path: Path, fusions: list[list[Instruction]]) -> None:
    lines = ["HloModule made_up"]
    entry = ["ENTRY %main {", "  %f.0 = f32[8,64]{1,0} parameter(0)"]
    for index, body in enumerate(fusions):
        shape = f"f32[8,{body[0].width}]{{1,0}}"
        lines.append(f"%fused.{index} (a: {shape}, b: {shape}) -> {shape} {{")
        for i, each in enumerate(body):
            operands = ", ".join(f"%{body[k].name}" for k in each.operands) or str(i)
            lines.append(f"  %{each.name} = {shape} {each.opcode}({operands}), metadata="
                         f'{{op_name="jit(f)/{each.opcode}" source_file="m.py" source_line={i}}}')
        lines.append("}")
        entry.append(f"  %f.{index + 1} = {shape} fusion(%f.{index}, %f.{max(index - 3, 0)}),"
                     f" kind=kLoop, calls=%fused.{index}")
    path.write_text("\n".join([*lines, *entry, "}\n"]))


def write_dot(path: Path, fusions: list[list[Instruction]], address: int) -> None:
    lines = ["digraph G {", f"{address} [label=<<b>Parameter 0</b><br/>f32[8,64]{{1,0}}>]"]
    for index, body in enumerate(fusions):
        first, shape = address + index * (FUSED + 1) + 1, f"f32[8,{body[0].width}]{{1,0}}"
        lines.append(f"subgraph cluster_{first} {{ label=<Fused expression for f.{index}>")
        lines += [f'{first + i} [label=<<b>{each.name}</b><br/>{shape}> tooltip="m.py:{i}"]'
                  for i, each in enumerate(body)]
        lines.append(f"{first + FUSED} [label=<<b>f.{index}</b><br/>kind=kLoop<br/>{shape}>] }}")
        lines += [f"{first + operand} -> {first + i} [headlabel={place}]"
                  for i, each in enumerate(body) for place, operand in enumerate(each.operands)]
        lines.append(f"{first - 1} -> {first} {first + FUSED - 1} -> {first + FUSED}"
                     f" {address + max(index - 3, 0) * (FUSED + 1)} -> {first + 1}")
    path.write_text("\n".join([*lines, "}\n"]))


def write_pair(folder: Path, instructions: int) -> tuple[list[Path], list[Path]]:
    """Returns the two files of text and the two of DOT."""
    texts, dots = [folder / "a.txt", folder / "b.txt"], [folder / "a.dot", folder / "b.dot"]
    for side, edits in enumerate([0, 20]):
        fusions = make_fusions(instructions // (FUSED + 1) + 1, edits)
        write_hlo(texts[side], fusions)
        write_dot(dots[side], fusions, (side + 1) * 10**9)
    return texts, dots
