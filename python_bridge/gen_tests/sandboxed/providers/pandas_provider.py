"""pandas: series and frames."""

from gen_tests.model import code
from gen_tests.model.catalog import Shape, ShapeKind
from gen_tests.model.reader import template
from gen_tests.sandboxed.providers.provider import Maker, Provider, View

PANDAS = code.module("pandas")


class Pandas(Provider):
    library, alias = "pandas", "pd"

    def shapes_of(self, kind: type, maker: Maker) -> list[Shape]:
        if kind.__name__ not in ("Series", "DataFrame"):
            return []
        contents = maker.slot([Shape(ShapeKind.MATRIX, high=3)])
        if kind.__name__ == "DataFrame":
            contents = maker.slot([Shape(ShapeKind.DICT, children=[maker.texts, contents])])
        return [maker.recipe(PANDAS.dot(kind.__name__).call(code.hole(0)), contents)]

    def view_of(self, kind: type) -> View | None:
        if hasattr(kind, "columns") and hasattr(kind, "to_dict"):
            return View(lambda frame: frame.to_dict("list"), template('_0.to_dict("list")'))
        return None


PROVIDER = Pandas()
