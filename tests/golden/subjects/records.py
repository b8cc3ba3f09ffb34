import enum
from dataclasses import dataclass
from typing import NamedTuple, TypedDict


class Access(enum.Flag):
    READ = 1
    WRITE = 2


class Point(NamedTuple):
    x: int
    y: int


class Options(TypedDict):
    scale: int


@dataclass
class Box:
    corner: Point
    access: Access


def place(point: Point, options: Options, shared: bool) -> Box:
    access = Access.READ | Access.WRITE if shared else Access.READ
    return Box(Point(point.x * options["scale"], point.y), access)


def may_write(access: Access) -> bool:
    return Access.WRITE in access
