"""The shape of the project: its imports, its wheel, and what a command loads."""

import ast
import shutil
import subprocess
import sys
import zipfile
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["sql", "core", "matching models", "scanner harness probes reports", "audit", "demo", "cli"]
RANKS = {package: rank for rank, layer in enumerate(LAYERS) for package in layer.split()}


def package_files():
    paths = (path for package in RANKS for path in (ROOT / package).rglob("*"))
    return [path.relative_to(ROOT) for path in paths if path.is_file() and "__pycache__" not in path.parts]


def test_imports_point_one_way():
    crossings = {
        (path.parts[0], name.partition(".")[0])
        for path in package_files()
        if path.suffix == ".py"
        for node in ast.walk(ast.parse((ROOT / path).read_text()))
        if isinstance(node, ast.ImportFrom) and node.level == len(path.parts)
        for name in ([node.module] if node.module else [alias.name for alias in node.names])
    }
    assert ("scanner", "core") in crossings
    assert [(a, b) for a, b in crossings if a != b and RANKS[a] <= RANKS[b]] == []
    assert {b for a, b in crossings if a == "reports"} <= {"core", "matching", "sql"}


def test_imports_point_one_way_inside_each_package():
    """Among the folders of each folder. Files beside them may serve those folders, or use them."""
    imports = defaultdict(set)
    for path in (path for path in package_files() if path.suffix == ".py"):
        for node in ast.walk(ast.parse((ROOT / path).read_text())):
            if isinstance(node, ast.ImportFrom) and 1 < node.level < len(path.parts) and node.module:
                other = Path(*path.parts[: -node.level], node.module.partition(".")[0])
                if (ROOT / other).is_dir():
                    imports[Path(*path.parts[: 1 - node.level])].add(other)
    assert Path("scanner/search") in imports[Path("scanner/run")]
    TopologicalSorter(imports).prepare()


def test_the_wheel_holds_every_file(tmp_path):
    for path in [*package_files(), Path("pyproject.toml"), Path("README.md")]:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, tmp_path / path)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", tmp_path], check=True, capture_output=True
    )
    with zipfile.ZipFile(next((tmp_path / "dist").iterdir())) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {f"tagleak/{path.as_posix()}" for path in package_files()}


def run_without(modules, *arguments):
    program = f"import sys; sys.modules.update(dict.fromkeys({modules!r})); from tagleak.cli.main import main; main()"
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)


def test_help_loads_nothing_heavy():
    result = run_without(["torch", "matplotlib", "numba", "scipy"], "--help")
    assert result.returncode == 0 and "scan" in result.stdout, result.stderr


def test_the_demo_needs_no_extra_and_a_missing_one_is_named(tmp_path):
    extras = ["torch", "transformers", "safetensors", "openai", "distributed", "s3fs", "huggingface_hub"]
    result = run_without(extras, "demo", tmp_path)
    assert result.returncode == 0 and "Demo:" in (tmp_path / "report.html").read_text(), result.stderr
    database = ["--db", tmp_path / "tagleak.duckdb"]
    assert (
        "'models' extra"
        in run_without(extras, "eval", "--model", "a/b", "--dataset", "sample", "--task", "pos", *database).stderr
    )
    assert "'s3' extra" in run_without(extras, "scan", "s3://bucket/a", *database).stderr
