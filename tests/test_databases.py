"""SQLAlchemy and Django: tests get a database in memory, and the project's own stays as it is."""

import contextlib
import sqlite3

import pytest

MODELS = """
    from pathlib import Path
    from sqlalchemy import create_engine
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, sessionmaker
    engine = create_engine(f"sqlite:///{Path(__file__).resolve().with_name('real.db')}")
    SessionLocal = sessionmaker(bind=engine)
    class Base(DeclarativeBase):
        pass
    class Note(Base):
        __tablename__ = "notes"
        id: Mapped[int] = mapped_column(primary_key=True)
        text: Mapped[str]
"""
TAKES_A_SESSION = """
    from models import Note
    def remove(db, note_id: int) -> bool:
        note = db.get(Note, note_id)
        if note is None:
            return False
        db.delete(note)
        db.commit()
        return True
"""
CONFTEST = """
    import pathlib, sys, pytest
    sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
    from sqlalchemy import create_engine
    from sqlalchemy.orm import Session
    from models import Base, SessionLocal
    @pytest.fixture
    def real_session():
        with SessionLocal() as session:
            yield session
    @pytest.fixture
    def scratch_session():
        engine = create_engine("sqlite://")
        Base.metadata.create_all(engine)
        with Session(engine) as session:
            yield session
"""


def real_database(project):
    path = project.root / "real.db"
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, text); INSERT INTO notes VALUES (1, 'a');"
        )
    return path


def test_sessions_that_the_code_makes_lead_to_memory_and_not_to_its_file(project):
    project.write("models.py", MODELS)
    path = real_database(project)
    before = path.read_bytes()
    source = """
        from models import Note, SessionLocal
        def remove(note_id: int) -> bool:
            with SessionLocal() as session:
                note = session.get(Note, note_id)
                if note is None:
                    return False
                session.delete(note)
                session.commit()
                return True
    """
    assert project.generate_for(source, executions=500)["coverage"] == 100
    assert "committed(session, Note.text) == []" in project.tests()
    assert path.read_bytes() == before


def test_session_fixture_of_the_project_is_used_unless_it_leads_to_the_real_database(project):
    project.write("models.py", MODELS)
    project.write("tests/conftest.py", CONFTEST)
    path = real_database(project)
    before = path.read_bytes()
    assert project.generate_for(TAKES_A_SESSION, executions=500)["coverage"] == 100
    assert "remove(scratch_session, 1)" in project.tests()
    assert "real_session" not in project.tests()
    assert path.read_bytes() == before


DJANGO_SETTINGS = """
    from pathlib import Path
    REAL = Path(__file__).resolve().with_name("real.db")
    INSTALLED_APPS = ["notes"]
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": REAL},
        "archive": {"ENGINE": "django.db.backends.sqlite3", "NAME": REAL},
    }
"""
DJANGO_MODELS = """
    from django.db import models
    class Note(models.Model):
        text = models.TextField()
        class Meta:
            db_table = "notes"
    def purge(text: str) -> bool:
        if Note.objects.using("archive").filter(text=text).exists():
            Note.objects.all().delete()
            return True
        return False
"""


def write_django_project(project):
    project.write("site_settings.py", DJANGO_SETTINGS)
    project.write("notes/__init__.py", "")
    project.write("notes/models.py", DJANGO_MODELS)


@pytest.mark.parametrize("named_in", ["pytest.ini", "environment"])
def test_django_database_is_unchanged_by_generation_and_by_the_tests(project, named_in):
    write_django_project(project)
    path = real_database(project)
    before = path.read_bytes()
    variables = {"DJANGO_SETTINGS_MODULE": "site_settings"}
    if named_in == "pytest.ini":
        project.write(
            named_in, "[pytest]\npythonpath = .\nDJANGO_SETTINGS_MODULE = site_settings\n"
        )
        variables = {}
    entry = project.generate("notes/models.py", executions=500, environment=variables)
    assert entry["coverage"] == 100
    assert not entry["notes"]
    assert path.read_bytes() == before
    theirs = """
        import pytest
        @pytest.mark.django_db(databases="__all__")
        def test_own_database_of_pytest_django():
            from django.db import connection
            assert "memorydb" in str(connection.settings_dict["NAME"])
    """
    project.write("tests/test_theirs.py", theirs)
    with_plugin = project.pytest("-p", "pytest_django.plugin")
    assert with_plugin.returncode == 0, with_plugin.stdout
    assert path.read_bytes() == before


def test_django_project_without_settings_is_told_where_to_name_them(project):
    write_django_project(project)
    done = project.run("notes/models.py")
    assert done.returncode != 0
    assert "No Django settings were found" in done.stderr
