"""SQLAlchemy and Django: tests get a database in memory, and the project's own stays as it is."""

import contextlib
import sqlite3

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
