"""The statements with which a test prepares its files, variables and standard input."""

from gen_tests.model.catalog import Form, Role, Shape, ShapeKind
from gen_tests.model.marks import marked
from gen_tests.sandboxed.analysis.shapes import Shapes


def add_setups(shapes: Shapes) -> dict[str, list[int]]:
    """By name. Those that share a name are alternatives."""
    builder, recipes = shapes.builder, shapes.recipes
    key, text = ("path", recipes.texts), ("text", recipes.file_text)
    words = ("arguments", builder.slot([Shape(ShapeKind.LIST, children=[recipes.texts])]))
    setting = [("name", recipes.texts), ("setting", recipes.texts)]
    patch = "<<!monkeypatch>>.setattr(<<sys:>>, "
    setups: dict[str, list[int]] = {}
    for name, template, holes in (
        ("file", "<<:write_file>>(<<$0>>, <<$1>>)", [key, text]),
        ("fixed_file", "<<!fake_file>>(<<$0>>, <<$1>>)", [key, text]),
        ("fixed_file", "<<!fake_file>>(<<$0>>, error=FileNotFoundError)", [key]),
        ("fixed_file", "<<!fake_file>>(<<$0>>, error=PermissionError)", [key]),
        ("variable", "<<!monkeypatch>>.setenv(<<$0>>, <<$1>>)", setting),
        ("input", patch + '"stdin", <<io:>>.StringIO(<<$0>>))', [text]),
        ("arguments", patch + '"argv", ["program", *<<$0>>])', [words]),
    ):
        form = Form.EXPRESSION if name == "fixed_file" else Form.STATEMENT
        details = {"name": name, "words": name, "form": form, "variable": "written"}
        setup = builder.template(marked(template), holes, Role.SETUP, **details)
        setups.setdefault(name, []).append(setup)
    return setups
