"""Tests that a maintainer would merge: telling inputs, true names, and no empty promise."""

import re

import pytest

QUICK = ("--jobs", "1", "--max-executions", "2000")


def body_of(project, name):
    return project.readable().partition(f"def {name}(")[2].partition("\n\n\n")[0]


def test_inputs_show_what_the_code_does(project):
    source = """
        def ranked(words: list[str]) -> list[str]:
            return sorted(words, key=str.casefold)

        def tidy(email: str) -> str:
            return email.strip().lower()
    """
    project.generate_for(source, executions=20_000)
    assert "@example." in project.readable().lower()
    for part in (", key=str.casefold", ".strip()", ".lower()"):
        project.write("subject.py", source.replace(part, ""))
        assert project.pytest().returncode == 1, part


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_items_that_a_method_sorts_without_case_are_words_in_mixed_case(project, seed):
    source = """
        class Shelf:
            def __init__(self, titles=()):
                self._titles = list(titles)

            def listing(self):
                return sorted(self._titles, key=str.lower)
    """
    project.generate_for(source, "--seed", seed)
    assert not re.search(r'Shelf\((titles=)?"', project.readable())
    project.write("subject.py", source.replace(", key=str.lower", ""))
    assert project.pytest().returncode == 1


def test_names_use_only_what_a_reader_can_see(project):
    source = """
        def größe(items: list[int], rounded: bool = False):
            acc = sum(items)
            if acc > 500:
                raise ValueError("The load is too heavy")
            return acc // 10 if rounded else acc
    """
    project.generate_for(source)
    names = re.findall(r"def (test\w+)", project.readable())
    assert names[0] == "test_größe"
    assert {"test_größe_with_rounded", "test_größe_raises_load_is_too_heavy"} <= set(names)
    assert not any(re.search(r"acc|\d", name) for name in names)


def test_an_empty_promise_is_left_out_unless_all_are_kept(project):
    project.write(
        "subject.py",
        "def half(n: int) -> int:\n    if n % 2:\n        assert n is None\n    return n // 2\n",
    )
    assert "that would promise nothing" in project.run("subject.py", *QUICK).stdout
    assert "AssertionError" not in project.tests()
    project.generate("subject.py", "--keep-all", executions=2000)
    assert "pytest.raises(AssertionError)" in project.tests()


def test_error_fields_and_logs_are_asserted(project):
    source = """
        import logging

        class Refused(Exception):
            def __init__(self, status):
                super().__init__("request refused")
                self.status = status

        def fetch() -> None:
            raise Refused(403)

        def announce() -> None:
            logging.getLogger("shop").warning("closing soon")
    """
    project.generate_for(source, executions=2000)
    assert "assert raised.value.status == 403" in project.tests()
    assert 'assert caplog.messages == ["closing soon"]' in project.tests()


def test_the_file_starts_with_its_docstring_and_survives_tests_after_the_hashes(project, sign):
    project.generate_for(sign, executions=500)
    assert project.tests().startswith('"""Regression tests')
    mine = "\n\ndef test_mine():\n    assert sign(7) == 1\n"
    project.write("tests/generated/test_subject.py", project.tests() + mine)
    project.write("subject.py", sign + "def half(n: int) -> int:\n    return n // 2\n")
    project.generate("subject.py", executions=500)
    assert mine in project.tests()
    assert project.tests().count("# gen-tests format") == 1


def test_flags_are_named_and_messages_are_matched_across_their_values(project):
    source = """
        def withdraw(account: str, is_closed: bool) -> str:
            if is_closed:
                raise ValueError(f"The account {account} is closed")
            return account.upper()
    """
    project.generate_for(source)
    assert "is_closed=True" in project.tests()
    assert 'match="The account .* is closed"' in project.tests()
    assert "def test_withdraw_raises_when_closed" in project.tests()


def test_a_mapping_is_asserted_with_its_values_and_looked_into_when_it_has_some(project):
    source = """
        from collections.abc import Mapping

        class Prices(Mapping):
            def __init__(self):
                self._table = {}
            def set(self, name: str, cents: int) -> None:
                self._table[name] = cents
            def __getitem__(self, name):
                return self._table[name]
            def __iter__(self):
                return iter(self._table)
            def __len__(self):
                return len(self._table)
            def __repr__(self):
                return f"Prices({self._table})"
    """
    project.generate_for(source)
    assert "assert dict(prices) == {" in project.tests()
    assert "assert len(prices) == 2" in project.readable()
    assert "repr(" not in project.readable()


def test_dates_that_must_keep_their_order_are_recent(project):
    source = """
        import datetime

        def years_between(start: datetime.date, end: datetime.date) -> int:
            if end.year - start.year > 2:
                return 3
            return 0 if start == end else 1
    """
    project.generate_for(source)
    years = re.findall(r"date\((\d+),", project.tests())
    assert years
    assert all(1900 < int(year) < 2100 for year in years)


def test_the_documented_example_is_the_main_test(project):
    source = '''
        def initials(names):
            """
            >>> initials(["Ada Lovelace", "Grace Hopper"])
            ['AL', 'GH']
            """
            return ["".join(word[0] for word in name.split()) for name in names]
    '''
    project.generate_for(source)
    assert '["Ada Lovelace", "Grace Hopper"]' in project.tests()


def test_a_text_does_not_stand_in_for_a_list(project):
    source = """
        def _open(url):
            return f"<{url}>"

        def fetch_all(links):
            return [_open(link) for link in links]
    """
    project.generate_for(source)
    assert re.search(r'fetch_all\(\s*\[\s*"https://', project.readable())


def test_an_option_is_shown_on_an_input_for_which_it_matters(project):
    source = """
        def label(text: str, expand: bool = True) -> str:
            if expand:
                text = text.replace("&amp;", "and")
            if "&amp;" in text:
                return text.upper()
            return text.title()
    """
    project.generate_for(source)
    project.write("subject.py", source.replace("if expand:", "if True:"))
    assert project.pytest().returncode == 1


def test_a_call_that_rightly_does_nothing_is_shown_by_the_next(project):
    source = """
        class Safe:
            def __init__(self):
                self._is_open = False

            def dial(self, code: int) -> None:
                if code == 4711:
                    self._is_open = True

            def take(self, amount: int) -> int:
                if not self._is_open:
                    raise PermissionError("the safe is locked")
                return amount
    """
    assert project.generate_for(source)["coverage"] == 100
    project.edit("subject.py", "code == 4711", "True")
    assert project.pytest().returncode == 1


def test_a_method_that_undoes_another_is_in_its_own_test(project):
    source = """
        class Latch:
            def __init__(self): self._is_open = False
            def open(self): self._is_open = True
            def shut(self): self._is_open = False
            def is_open(self): return self._is_open
    """
    project.generate_for(source, executions=1500)
    body = body_of(project, "test_latch_shut")
    assert ".open()" in body and ".shut()" in body


def test_the_step_that_gives_a_method_something_to_do_stays(project):
    source = """
        class Tags:
            def __init__(self): self.names = []
            def add(self, name: str): self.names.append(name); return self
            def clear(self): self.names = []; return self
    """
    project.generate_for(source, executions=1500)
    assert ".add(" in body_of(project, "test_tags_clear")


def test_a_method_that_answers_also_shows_what_it_changed(project):
    source = """
        class Store:
            def __init__(self): self._rows = []
            def __len__(self): return len(self._rows)
            def __iter__(self): return iter(self._rows)
            def insert(self, name: str) -> int:
                self._rows.append(name)
                return len(self._rows)
    """
    project.generate_for(source, executions=1500)
    assert "assert list(store) == [" in body_of(project, "test_store_insert")


def test_a_complete_class_is_read_without_a_subclass(project):
    source = """
        class XPath(dict):
            def __init__(self, name: str):
                self["name"] = name.upper() + getattr(self, "suffix", "")
            def __getattr__(self, key: str):
                if key not in self:
                    raise AttributeError(key)
                return self[key]
            @classmethod
            def of(cls, word: str):
                return cls(word * 2)
    """
    project.generate_for(source, executions=3000)
    assert "class " not in project.readable() and "getattr(" not in project.readable()
    assert "xpath.name" in project.tests()


def test_a_function_with_the_name_of_its_module_keeps_it(project):
    project.write("link/__init__.py", "from .link import link\n")
    project.write("link/link.py", "def link(url: str):\n    return f'<{url}>'\n")
    project.generate("link/link.py", executions=300)
    assert "from link import link\n" in project.tests()


def test_output_goes_to_an_empty_stream_and_a_match_is_only_true(project):
    source = """
        import re
        def write_name(fp, name: str): fp.write(name)
        def is_word(text: str): return re.match(r"\\w+", text)
    """
    project.generate_for(source, executions=1500)
    assert "io.StringIO()" in body_of(project, "test_write_name")
    assert "bool(" in body_of(project, "test_is_word") and "endpos" not in project.tests()


@pytest.mark.parametrize(("listed", "is_public"), [("lexer", True), ("shout", False)])
def test_a_list_of_exports_hides_a_function_unless_it_names_only_modules(
    project, listed, is_public
):
    source = f"""
        __all__ = [{listed!r}]
        def words(text: str): return text.split()
        def shout(text: str): return [word.upper() for word in words(text)]
    """
    project.write("speech/__init__.py", source)
    project.write("speech/lexer.py", "")
    project.generate("speech/__init__.py", executions=300)
    assert ("def test_words(" in project.tests()) is is_public
