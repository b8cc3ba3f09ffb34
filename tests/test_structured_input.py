"""Each subject is covered in full only by input in its format."""

import pytest

SETTINGS = """
import configparser
import tomllib

import yaml


def workers(path):
    parser = configparser.ConfigParser()
    parser.read(path)
    if not parser.has_section("pool"):
        return 1
    if parser.getboolean("pool", "greedy", fallback=False):
        return 64
    return min(parser.getint("pool", "size"), 8)


def _project():
    with open("build.toml", "rb") as file:
        return tomllib.load(file)["project"]


def maintainers():
    return [person["name"] for person in _project()["people"] if person.get("role") == "lead"]


def is_exposed(text: str) -> bool:
    for service in yaml.safe_load(text)["services"].values():
        if service.get("port", 0) > 1024:
            return True
    return False
"""
TABLES = """
import csv
from typing import TextIO


def overdue(path):
    with open(path, newline="") as file:
        reader = csv.DictReader(file, delimiter=";")
        if "days" not in reader.fieldnames:
            raise ValueError("no days")
        late = []
        for row in reader:
            if row["state"] == "open" and int(row["days"]) > 30:
                late.append(row["customer"])
        return late


def heaviest(stream: TextIO) -> float:
    rows = csv.reader(stream)
    next(rows)
    most = 0.0
    for _, unit, weight in rows:
        if unit == "kg":
            most = max(most, float(weight))
    return most
"""
FEEDS = """
from xml.etree import ElementTree

SPACES = {"f": "urn:feed"}


def _text(element, tag):
    child = element.find(tag, SPACES)
    return None if child is None else child.text


def titles(path):
    found = []
    for entry in ElementTree.parse(path).getroot().findall("f:entry[@lang='en']", SPACES):
        if _text(entry, "f:state") != "draft":
            found.append(_text(entry, "f:title"))
    return found


def count_boxes(shelf):
    count = 0
    for child in shelf:
        if child.tag == "box" and child.attrib["sealed"] == "yes":
            count += 1
    return count + len(shelf.findall("crate"))
"""
CHUNKS = """
import struct
from typing import BinaryIO


def read_chunk(stream: BinaryIO):
    if stream.read(3) != b"CHK":
        raise ValueError("no chunk")
    kind, size = struct.unpack("<HI", stream.read(6))
    payload = stream.read(size)
    (check,) = struct.unpack("B", stream.read(1))
    if check != sum(payload) % 251:
        raise ValueError("bad sum")
    if kind == 513 and size > 2:
        return payload.upper()
    return None
"""
SOURCE = """
import ast


class Smells(ast.NodeVisitor):
    def __init__(self):
        self.found = []

    def visit_ExceptHandler(self, node):
        if node.type is None:
            self.found.append("bare except")


def breakpoints(source: str) -> int:
    count = 0
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "breakpoint":
            count += 1
    return count


def is_chained(node: ast.BinOp) -> bool:
    if isinstance(node.left, ast.BinOp):
        return True
    return False
"""
LINES = """
def routes(text: str) -> list:
    found, is_inside = [], False
    for line in text.splitlines():
        if line.startswith("BEGIN "):
            is_inside = True
        elif is_inside:
            stop, kind, minutes = line.split("|")
            if kind == "express" and int(minutes) < 15:
                found.append(stop)
    return found
"""
CONTAINERS = """
import json
import os
import tarfile


def scripts_in(path):
    with tarfile.open(path, "r:gz") as archive:
        if json.load(archive.extractfile("index.json"))["locked"]:
            raise ValueError("locked")
        return [m.name for m in archive.getmembers() if m.isfile() and m.name.endswith(".sh")]


def backups(folder):
    count = 0
    for name in os.listdir(folder):
        if name.startswith("backup-"):
            count += 1
    return count
"""
DATABASE = """
import sqlite3


class Shelf:
    def __init__(self, connection: sqlite3.Connection):
        self._connection = connection

    def restock(self) -> int:
        query = "SELECT title, copies FROM books WHERE state = 'listed'"
        count = 0
        for title, copies in self._connection.execute(query).fetchall():
            if copies < 3:
                self._connection.execute("UPDATE books SET copies = 9 WHERE title = ?", [title])
                count += 1
        return count
"""


@pytest.mark.parametrize(
    ("source", "written"),
    [
        pytest.param(
            SETTINGS, ["[pool]\\n", "[[project.people]]\\n", "services:\\n"], id="settings"
        ),
        pytest.param(TABLES, ['write_file("data.csv"', "io.StringIO("], id="csv"),
        pytest.param(FEEDS, ["urn:feed", '<box sealed="yes"'], id="xml"),
        pytest.param(CHUNKS, ["size = len(body)", "sum(body) % 251"], id="struct"),
        pytest.param(SOURCE, ["ast.parse(", "breakpoint("], id="python"),
        pytest.param(LINES, ["|express|"], id="lines"),
        pytest.param(CONTAINERS, ["tar_bytes(", "backup-"], id="containers"),
        pytest.param(DATABASE, ["INSERT INTO books", "SELECT * FROM books"], id="sqlite"),
    ],
)
def test_input_has_the_format_that_the_code_reads(project, source, written):
    pytest.importorskip("tomllib")
    assert project.generate_for(source)["coverage"] == 100
    tests = project.tests()
    assert [text for text in written if text not in tests] == []
    assert "rendered(" not in tests
