import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    ["server"],
    ["jobs"],
    ["sync"],
    ["transfer"],
    ["erasure", "recall"],
    ["capture"],
    ["memories"],
    ["index"],
    ["store"],
]
SHARED_WITH_THE_DAEMON = {"protocol", "paths", "config", "errors", "release", "lifecycle"}


def imports_of(file):
    package = ".".join(["claude_mem", *file.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports(folder):
    return {name for file in (ROOT / folder).rglob("*.py") for name in imports_of(file)}


def ours(folder):
    return {
        tuple(name.split(".")[1:3]) for name in imports(folder) if name.startswith("claude_mem.")
    }


def test_the_client_imports_neither_daemon_nor_tasks_nor_sqlite():
    assert {package for package, _ in ours("client")} == {"client"}
    assert "sqlite3" not in imports("client")


def test_tasks_import_only_tasks_and_no_sockets():
    assert {package for package, _ in ours("tasks")} == {"tasks"}
    assert "socket" not in imports("tasks")


def test_the_daemon_takes_only_the_shared_modules_from_the_client():
    assert {
        module for package, module in ours("daemon") if package == "client"
    } <= SHARED_WITH_THE_DAEMON


def test_all_sql_is_in_the_store():
    with_sql = {
        file.parent
        for folder in ("client", "daemon", "tasks")
        for file in (ROOT / folder).rglob("*.py")
        if re.search(r"\.execute(many|script)?\(", file.read_text(encoding="utf-8"))
        and file != ROOT / "tasks/formats/opencode.py"  # it reads another program's database
    }
    assert with_sql - {ROOT / "daemon/store/migrations"} == {ROOT / "daemon/store"}


def folders_imported_by(folder):
    names = (name.split(".") for name in imports(f"daemon/{folder}"))
    return {name[2] for name in names if name[:2] == ["claude_mem", "daemon"]} - {folder}


def test_imports_inside_the_daemon_run_one_way():
    depth = {folder: at for at, layer in enumerate(LAYERS) for folder in layer}
    assert set(depth) == {file.parent.name for file in ROOT.glob("daemon/*/__init__.py")}
    for folder in depth:
        upwards = {other for other in folders_imported_by(folder) if depth[other] <= depth[folder]}
        assert not upwards, f"{folder} imports {upwards}"


def test_no_two_modules_of_the_client_import_each_other():
    modules = {file.stem: file for file in ROOT.glob("client/*.py") if file.stem != "__init__"}
    graph = {
        name: {one.split(".")[2] for one in imports_of(file) if one.startswith("claude_mem.")}
        for name, file in modules.items()
    }
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("lifecycle") < order.index("connection")
