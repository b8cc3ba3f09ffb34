"""Which sources `tools/batches.cmake` compiles together."""

import json
import os
import subprocess
import time
from pathlib import Path

BATCHES = Path(__file__).resolve().parents[2] / "tools" / "batches.cmake"
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(sample CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include("{BATCHES}")
add_library(sample STATIC)
target_include_directories(sample PRIVATE .)
target_link_libraries(sample PRIVATE m)
add_folder(sample code)
"""
CLASHES = {
    "array": "const char* const table[] = {nullptr};",
    "alias": "using Count = int;",
    "constant": "constexpr int limit = 1;",
    "derived": "struct Base {};\nstruct Derived : Base {};",
    "enum": "enum class Side { Left, Right };",
    "template": "template <typename T>\nT same(T value) {\n  return value;\n}",
    "variable": "int counter;",
}


def anonymous(code: str) -> str:
    return f"namespace {{\n\n{code}\n\n}}  // namespace\n"


def write(root: Path, files: dict[str, str]) -> None:
    (root / "code").mkdir()
    (root / "CMakeLists.txt").write_text(PROJECT)
    for name, code in files.items():
        (root / "code" / name).write_text(code)
        os.utime(root / "code" / name, (0, time.time() - 60))


def batched(root: Path) -> set[str]:
    subprocess.run(["cmake", "-S", root, "-B", root / "build", "-G", "Ninja"], check=True)
    lines = (root / "build/batches/code.cpp").read_text().splitlines()
    return {Path(line.split('"')[1]).stem for line in lines}


def test_a_source_whose_private_name_is_taken_is_compiled_alone(tmp_path: Path) -> None:
    files = {f"{kind}_{n}.cpp": anonymous(code) for kind, code in CLASHES.items() for n in (1, 2)}
    files |= {
        "overload_1.cpp": anonymous("int half(int n) { return n / 2; }"),
        "overload_2.cpp": anonymous("[[maybe_unused]] double half(double n) { return n / 2; }"),
        "static_1.cpp": "static int cache[2];\nstatic int calls;\n",
        "static_2.cpp": "static int calls = 0;\n",
        "inner.h": "struct Scope {};\n",
        "outer.h": '#include "code/inner.h"\n',
        "header_1.cpp": '#include "code/outer.h"\n',
        "header_2.cpp": anonymous("struct Scope {};"),
    }
    write(tmp_path, files)
    assert batched(tmp_path) == {Path(name).stem for name in files if "_1" in name}
    assert subprocess.run(["cmake", "--build", tmp_path / "build"]).returncode == 0


def test_an_edited_source_leaves_its_batch_and_tools_see_every_source(tmp_path: Path) -> None:
    write(tmp_path, {"first.cpp": "", "second.cpp": ""})
    assert batched(tmp_path) == {"first", "second"}
    (tmp_path / "code/second.cpp").write_text("int edited;\n")
    assert batched(tmp_path) == {"first"}
    entries = json.loads((tmp_path / "build/compile_commands.json").read_text())
    assert {Path(entry["file"]).stem for entry in entries} == {"code", "first", "second"}
