# SPDX-License-Identifier: MIT
"""Uses the window as someone with a screen reader would, through AT-SPI and keys. Prints TAP.

    build-aux/headless /usr/bin/python3 tests/ui/test-access.py _build/src/lockstep PAIR
"""

import functools
import importlib
import importlib.util
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

PATIENCE = 90
REGISTRIES = [Path("/usr/libexec/at-spi2-registryd"), Path("/usr/lib/at-spi2-registryd")]
BUTTONS = {"button", "push button", "toggle button"}
TABLES = {"table", "tree table"}
CONTROLS = BUTTONS | TABLES | {"check box", "combo box", "entry", "text", "spin button", "list"}

T = TypeVar("T")
Node = Any


def wait_for(what: str, attempt: Callable[[], T | None]) -> T:
    """A widget can go while it is being read, which only calls for another look."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except importlib.import_module("gi.repository.GLib").Error:
            pass
        time.sleep(0.05)
    raise TimeoutError(f"Waited in vain for {what}")


@functools.cache
def list_pages() -> list[str]:
    """Their titles, in order, from the program's help."""
    usage = subprocess.run([sys.argv[1], "--help"], check=True, capture_output=True, text=True)
    names: str = re.findall(r"--page=.*\[(.*)\]", usage.stdout)[0]
    return names.title().split("|")


def show(title: str) -> str:
    """The key that shows a page and focuses its canvas or table."""
    return f"alt+{list_pages().index(title) + 1}"


def press(*keys: str) -> None:
    """With no window manager, keys go to the window under the pointer."""
    subprocess.run(["xdotool", "mousemove", "300", "20", "key", *keys], check=True)


def has_state(node: Node, state: str) -> bool:
    return bool(node.getState().contains(getattr(importlib.import_module("pyatspi"), state)))


def walk(node: Node, skips_pages: bool = False) -> Iterator[tuple[Node, str, str]]:
    """Yields each node with its role and name, but not what is inside a table's rows."""
    role, name = node.getRoleName(), node.name
    yield node, role, name
    if role in ("label", "table row", "scroll bar"):
        return
    if not (skips_pages and name in list_pages()):
        for child in node:
            if child is not None:
                yield from walk(child, skips_pages)


def find(root: Node, roles: set[str], name: str = "", skips_pages: bool = False) -> Node:
    # A node without children is false, so it travels in a tuple.
    return wait_for(f"{roles} “{name}”", lambda: next(
        (each for each in walk(root, skips_pages)
         if each[1] in roles and each[2].lstrip("_").startswith(name)), None))[0]


def is_name(name: str) -> bool:
    """For want of a name, GTK 4.8 gives that of the widget's type."""
    return re.fullmatch(r"|(Gtk|Adw|Lks)[A-Z]\w+|.*_[A-Z][a-z].*", name) is None


def check_names(root: Node, at_least: int, skips_pages: bool = False) -> None:
    def list_controls() -> list[tuple[str, str]]:
        controls = [(role, name) for node, role, name in walk(root, skips_pages)
                    if role in CONTROLS or (role == "image" and has_state(node, "STATE_FOCUSABLE"))]
        return controls if len(controls) >= at_least else []

    controls = wait_for(f"{at_least} controls", list_controls)
    assert all(is_name(name) for _, name in controls), controls


def holds_focus(node: Node) -> bool:
    return has_state(node, "STATE_FOCUSED") or any(holds_focus(child) for child in node)


def get_focused_row(rows: Node) -> str:
    for node, role, name in walk(rows):
        if role in ("list item", "table row") and is_name(name) and holds_focus(node):
            return name
    return ""


def expect(node: Node, keys: list[str], text: str) -> None:
    """After the keys, a canvas describes its selection with the text, or a list is on that row."""
    is_canvas = node.getRoleName() == "image"
    press(*keys)
    wait_for(f"“{text}” after {keys}",
             lambda: text in (node.description if is_canvas else get_focused_row(node)))


def check_summary(page: Node) -> None:
    charts, findings = find(page, {"image"}), find(page, {"list"}, "Findings")
    expect(findings, ["Home"], "Rank 5 has become late")
    press("End", "Tab")
    expect(charts, ["Right", "Right"], "Step 11")
    expect(charts, ["Escape", "Up"], "Candidate: ")
    expect(charts, ["Up"], "Idle: ")
    expect(findings, ["F8"], "Rank 5 has become late")


def select_kernel(timeline: Node) -> None:
    """The kernels take a moment to come, and until then there is none to select."""
    def attempt() -> bool:
        press("k")
        return bool(timeline.description.startswith("Candidate\n"))

    wait_for("a kernel", attempt)


def check_timeline(page: Node) -> None:
    select_kernel(find(page, {"image"}, "Timeline"))


def check_communication(page: Node) -> None:
    timeline = find(page, {"image"}, "Timeline")
    expect(timeline, ["F8"], "ank 6")
    expect(timeline, ["shift+Up"], "ank 5")

    press("ctrl+k")
    select_kernel(timeline)
    expect(timeline, ["shift+Up"], "Baseline\nMatMul")
    expect(timeline, ["shift+Right"], "Baseline\nBiasAdd")
    expect(timeline, ["shift+Down"], "Candidate\n")
    expect(timeline, ["Escape", "F8"], "ank ")

    find(page, BUTTONS, "Durations").queryAction().doAction(0)
    chart = find(page, {"image"}, "Chart")
    expect(chart, [show("Communication"), "Right"], "Rank: 0")

    find(page, BUTTONS, "Matrix").queryAction().doAction(0)
    find(page, {"check box"}, "Self")
    check_names(page, 4)


def check_calls(page: Node) -> None:
    expect(find(page, {"image"}), ["F8"], "ms")


def check_memory(page: Node) -> None:
    expect(find(page, {"image"}), ["shift+Right"], "MB")


def check_kernels(page: Node) -> None:
    histogram = find(page, {"image"}, "Durations")

    # It opens on what was selected on the timeline.
    wait_for("a kernel", lambda: bool(histogram.description))
    expect(histogram, [show("Kernels"), "Home"], "BiasAdd")
    expect(histogram, ["F8"], "Gelu")
    expect(find(page, TABLES), ["F8"], "FusedBiasGelu, added")


def check_graphs(page: Node) -> None:
    expect(find(page, {"image"}, "Kernel graph"), ["F8"], "MatMul")


def check_config(page: Node) -> None:
    expect(find(page, TABLES), ["F8"], "OMP_NUM_THREADS")


def check_divergence(page: Node) -> None:
    expect(find(page, TABLES), ["F8"], "step 12 loss")


# Only the example has calls and memory, and only the other pair has links between ranks.
CHECKS_OF_EXAMPLE = {"Timeline": check_timeline, "Calls": check_calls, "Memory": check_memory}
CHECKS_OF_PAIR = {
    "Summary": check_summary, "Communication": check_communication, "Kernels": check_kernels,
    "Graphs": check_graphs, "Config": check_config, "Divergence": check_divergence,
}


def use_pages(window: Node, checks: Mapping[str, Callable[[Node], None]]) -> Iterator[str]:
    for title, check in checks.items():
        press(show(title))
        page = find(window, {"panel", "grouping", "filler"}, title, skips_pages=True)
        check_names(page, 4)
        check(page)
        yield f"{title} names its controls and tells what is selected"


def check_preferences(app: Node) -> None:
    press("ctrl+comma")
    preferences = wait_for("the preferences", lambda: app.childCount > 1 and (app[1],))[0]
    check_names(find(preferences, {"scroll pane"}), 8)
    find(preferences, BUTTONS, "Close").queryAction().doAction(0)
    wait_for("the preferences to close", lambda: bool(app.childCount == 1))


def check_export(app: Node, report: Path) -> None:
    press("ctrl+s")
    chooser = wait_for("the file chooser", lambda: app.childCount > 1 and (app[1],))[0]
    find(chooser, {"text", "entry"}, "Name").queryEditableText().setTextContents(str(report))
    find(chooser, BUTTONS, "Export").queryAction().doAction(0)
    wait_for("the report", lambda: report.exists() and "Slower by" in report.read_text())


def use_empty_window(app: Node) -> Iterator[str]:
    window = wait_for("the window", lambda: app.childCount > 0 and (app[0],))[0]
    check_names(window, 10, skips_pages=True)
    find(window, BUTTONS, "Open Example", skips_pages=True).queryAction().doAction(0)
    wait_for("the example", lambda: "example-after" in window.name)
    yield "opens the example"
    yield from use_pages(window, CHECKS_OF_EXAMPLE)


def use_window(app: Node, folder: Path) -> Iterator[str]:
    window = wait_for("the window", lambda: app.childCount > 0 and (app[0],))[0]
    wait_for("the pair", lambda: "example-after" in window.name)
    yield from use_pages(window, CHECKS_OF_PAIR)

    check_names(window, 10, skips_pages=True)
    check_preferences(app)
    yield "the window and the preferences name their controls"

    check_export(app, folder / "report.md")
    yield "exports a report"


@contextmanager
def running(command: list[str], environment: dict[str, str]) -> Iterator[None]:
    with subprocess.Popen(command, env=os.environ | environment, stdout=sys.stderr) as process:
        try:
            yield
            assert process.poll() is None, f"{command[0]} has ended"
        finally:
            process.kill()


def has_registry() -> bool:
    gio = importlib.import_module("gi.repository.Gio")
    names = gio.bus_get_sync(gio.BusType.SESSION).call_sync(
        "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "ListNames", None, None, 0, -1)
    return "org.a11y.atspi.Registry" in names[0]


def main() -> None:
    registry = next((path for path in REGISTRIES if path.exists()), None)
    if "LOCKSTEP_PRIVATE_DISPLAY" not in os.environ:
        print("1..0 # SKIP Needs Xvfb, xdotool and dbus-run-session")
        return
    if registry is None or importlib.util.find_spec("pyatspi") is None:
        print("1..0 # SKIP Needs at-spi2-core and python3-pyatspi")
        return

    # The private session bus serves as the accessibility bus too, so no service has to start.
    os.environ["AT_SPI_BUS_ADDRESS"] = os.environ["DBUS_SESSION_BUS_ADDRESS"]
    del os.environ["GTK_A11Y"]
    assert sorted(CHECKS_OF_EXAMPLE | CHECKS_OF_PAIR) == sorted(list_pages())
    print(f"1..{len(list_pages()) + 3}")

    with tempfile.TemporaryDirectory() as folder, running([str(registry)], {}):
        wait_for("the registry", has_registry)
        environment = {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder,
                       "G_DEBUG": "fatal-criticals"}
        desktop = importlib.import_module("pyatspi").Registry.getDesktop(0)
        numbers = itertools.count(1)
        pair = [f"{sys.argv[2]}/example-{side}" for side in ("before", "after")]
        launches: list[list[str]] = [[], pair]
        for sides in launches:
            wait_for("the last app to leave", lambda: bool(desktop.childCount == 0))
            with running([sys.argv[1], *sides], environment):
                app = wait_for("the app", lambda: list(desktop))[0]
                for step in use_window(app, Path(folder)) if sides else use_empty_window(app):
                    print(f"ok {next(numbers)} {step}", flush=True)


if __name__ == "__main__":
    main()
