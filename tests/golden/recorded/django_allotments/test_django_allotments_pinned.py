"""Pinned edge cases for `django_allotments`, written by gen-tests.

They are a snapshot that catches changes, and are not meant to be read one by one.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard(
    "django_allotments",
    variables={"DJANGO_SETTINGS_MODULE": "site_settings"},
    set_up="django.setup",
) as guarded:
    from django.apps import apps
    from django.contrib.auth.models import User
    from django.contrib.contenttypes.models import ContentType
    from django.core import mail
    from django.db import connections
    from django.db.utils import ConnectionHandler
    from django.test import Client, override_settings
    from django.urls import reverse
    from django_allotments import Plot, PlotForm


@pytest.fixture(autouse=True)
def db(monkeypatch):
    """Empty databases in memory, in place of those that the settings name."""
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    memory = ConnectionHandler({"default": sqlite.copy()})
    monkeypatch.setattr(
        connections,
        "_connections",
        SimpleNamespace(default=memory["default"]),
    )
    models = sorted(apps.get_models(), key=lambda model: model._meta.managed)
    tables = (
        dict((model._meta.db_table, model._meta.concrete_model) for model in models)
    )
    for database in memory.all():
        # pytest-django goes on blocking every connection but these.
        database.ensure_connection = lambda: None
        database.connect()
        with database.schema_editor() as editor:
            for model in tables.values():
                editor.create_model(model)
    ContentType.objects.clear_cache()
    monkeypatch.setattr(mail, "outbox", [], raising=False)
    monkeypatch.setattr(mail.DNS_NAME, "_fqdn", "localhost", raising=False)
    with override_settings(
        ALLOWED_HOSTS=["testserver"],
        EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend",
    ):
        yield
    ContentType.objects.clear_cache()
    for database in memory.all():
        database.connection.close()


@pytest.fixture
def client():
    return Client()


@pytest.mark.parametrize(
    ("area", "expected"),
    [
        (50, 30),
        (51, 80),
    ],
)
def test_plot_rent_c213(area, expected):
    plot = Plot.objects.create(name="alpha", area=area)
    assert plot.rent() == expected


def test_plot_form_is_valid_d3b2():
    plot_form = PlotForm(data={"area": 9})
    result = plot_form.is_valid()
    assert result is False
    assert list(plot_form.errors) == ["name", "area"]


def test_add_get_fb73(client):
    assert client.get(reverse("add")).status_code == 405


def test_add_post_0dfa(client):
    response = client.post(reverse("add"), {"area": 10})
    assert response.status_code == 400
    assert response.json() == {"wrong": ["name"]}


def test_claim_get_9da2(client):
    user = User.objects.create(username="alice")
    client.force_login(user)
    Plot.objects.create(name="alpha", area=12)
    response = client.get(reverse("claim", args=[1]))
    assert response.status_code == 200
    assert response.json() == {"name": "alpha"}
    assert Plot.objects.get().tenant_id == 1
    assert mail.outbox[0].subject == "Plot claimed"


# gen-tests format 3. These hashes let it notice edits, and never overwrite them.
# source: "django_allotments.py"
# ece5bd 2b88ba f30ab6 a45bee 5583e0 c18c41 f1cd0b eb26dc e00400
