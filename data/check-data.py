#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""check-data.py CHECK [FILE...]: one test of what is installed beside the programs."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

DATA = Path(__file__).resolve().parent
APP_ID = "io.github.lockstep.Lockstep"
EXIT_SKIP = 77

Faults = Iterator[str]


def need(program: str) -> str:
    if shutil.which(program) is None:
        print(f"{program} is not installed")
        sys.exit(EXIT_SKIP)
    return program


def run(*command: str | Path, **variables: str) -> str:
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C", **variables}
    environment["ASAN_OPTIONS"] = "detect_leaks=0"  # GTK leaks at exit
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{command[0]} exited with {result.returncode}")
    return result.stdout


def read_help(program: Path) -> dict[str, set[str]]:
    """The options of each command. Under "" are the program's own, and its commands."""
    def options(text: str) -> set[str]:
        pairs = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", text, re.MULTILINE)
        return {name for pair in pairs for name in pair if name}

    usage = run(program, "--help")
    commands = re.findall(r"^  ([a-z-]+) [A-Z]", usage, re.MULTILINE)
    found = {command: options(run(program, command, "--help")) for command in commands}
    found[""] = options(usage) | set(commands)
    if not all(found.values()):
        sys.exit(f"cannot make sense of the help of {program.name}")
    return found


def find_unnamed(program: Path, path: Path) -> Faults:
    words = set(re.findall(r"[\w-]+", re.sub(r"\\f[BIRP]|\\", "", path.read_text("utf-8"))))
    for name in sorted(set().union(*read_help(program).values()) - words):
        yield f"{path.name} does not name {name}"


def check_man_syntax(program: Path) -> Faults:
    if report := run(need("mandoc"), "-Tlint", "-Wwarning", DATA / "man" / f"{program.name}.1"):
        yield report


def check_man_options(program: Path) -> Faults:
    return find_unnamed(program, DATA / "man" / f"{program.name}.1")


def complete(program: Path, *words: str) -> set[str]:
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _lockstep; printf '%s\\n' "${COMPREPLY[@]}" """
    source = DATA / "completion" / "lockstep.bash"
    return set(run(need("bash"), "-c", script, "bash", source, program, *words).split())


# The words before an option or table, and one of its choices.
CHOICES = {
    "lockstep": [(["--page"], "graphs")],
    "lockstep-cli": [(["diff", "--format"], "json"), (["diff", "--fail-on"], "step-graph"),
                     (["show", "--normalize"], "per-wave"), (["table"], "ledger")],
}


def check_bash_completion(program: Path) -> Faults:
    for command, names in read_help(program).items():
        offered = complete(program, *command.split(), "-")
        if not command:
            offered |= complete(program, "")
        for name in sorted(names - offered):
            yield f"{program.name} {command}: {name} is not completed"

    for before, value in CHOICES[program.name]:
        endings = [[value[0]], ["=", value[0]], ["="]] if before[-1][0] == "-" else [[""]]
        for ending in endings:
            if value not in complete(program, *before, *ending):
                yield f"{program.name}: {before + ending} is not completed to {value}"


def check_zsh_completion(program: Path) -> Faults:
    def offer(*words: str) -> set[str]:
        script = """_arguments() { print -rl -- $@ }; try() { source $1 }
                    words=("${(@)@[2,-1]}"); CURRENT=$#words; try $1"""
        specs = run(need("zsh"), "-fc", script, "zsh", DATA / "completion" / "_lockstep", program,
                    *words, "")
        return set(re.findall(r"[\w-]+", re.sub(r"\[.*\]", " ", specs)))

    for command, names in read_help(program).items():
        for name in sorted(names - offer(*command.split())):
            yield f"{program.name} {command}: {name} is not completed"
    for before, value in CHOICES[program.name]:
        if value not in offer(*before):
            yield f"{program.name}: {before} is not completed to {value}"


def check_desktop_entry(entry: Path) -> Faults:
    if report := run(need("desktop-file-validate"), "--no-hints", entry):
        yield report


def check_open_with(entry: Path) -> Faults:
    """Installed by a user, on a desktop that names its file manager."""
    with tempfile.TemporaryDirectory() as scratch:
        user, system = (Path(scratch, name, "applications") for name in ("user", "system"))
        files = {
            user / entry.name: re.sub(r"Exec=.*?(?= %F|\n)", "Exec=true", entry.read_text("utf-8")),
            system / "files.desktop": "[Desktop Entry]\nType=Application\nName=Files\n"
                                      "Exec=true %U\nMimeType=inode/directory;\n",
            system / "mimeapps.list": "[Default Applications]\ninode/directory=files.desktop\n",
        }
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        run(need("update-desktop-database"), user, system)
        default, *others = run(
            need("gio"), "mime", "inode/directory", XDG_DATA_HOME=str(user.parent),
            XDG_DATA_DIRS=str(system.parent), XDG_CONFIG_HOME=scratch, XDG_CONFIG_DIRS=scratch,
        ).splitlines()
    if not default.endswith("files.desktop"):
        yield f"the file manager is displaced: {default}"
    if entry.name not in map(str.strip, others):
        yield "Lockstep is not offered for folders"


def check_metainfo(metainfo: Path) -> Faults:
    run(need("appstreamcli"), "validate", "--no-net", metainfo)
    version = re.findall(r"version: '(.+)'", (DATA.parent / "meson.build").read_text("utf-8"))[0]
    if ElementTree.parse(metainfo).find(f"releases/release[@version='{version}']") is None:
        yield f"there is no release {version}"


def check_screenshots(metainfo: Path) -> Faults:
    for image in ElementTree.parse(metainfo).iter("image"):
        name = (image.text or "").rpartition("/")[2]
        if not (DATA.parent / "docs" / "images" / name).is_file():
            yield f"docs/images lacks {name}"


def check_icons(data: Path) -> Faults:
    for suffix, size in ("", 128), ("-symbolic", 16):
        icon = data / "icons" / f"{APP_ID}{suffix}.svg"
        if ElementTree.parse(icon).getroot().get("viewBox") != f"0 0 {size} {size}":
            yield f"{icon.name} is not drawn on a grid of {size}"


def check_manifest(data: Path) -> Faults:
    manifest = json.loads((data.parent / "flatpak" / f"{APP_ID}.json").read_text("utf-8"))
    for grant in manifest["finish-args"]:
        if re.fullmatch(r"--share=network|--filesystem=.*(?<!:ro)", grant):
            yield f"{grant} grants more than reading files"
    for module in manifest["modules"][:-1]:
        for source in module["sources"]:
            key, length = ("commit", 40) if source["type"] == "git" else ("sha256", 64)
            if not re.fullmatch(f"[0-9a-f]{{{length}}}", source.get(key, "")):
                yield f"{module['name']} is not pinned by its {key}"


if __name__ == "__main__":
    check: Callable[[Path], Faults] = globals()["check_" + sys.argv[1].replace("-", "_")]
    subjects = [Path(name).absolute() for name in sys.argv[2:]] or [DATA]
    sys.exit("\n".join(fault for subject in subjects for fault in check(subject)) or None)
