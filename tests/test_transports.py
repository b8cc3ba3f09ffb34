"""The fakes of processes and connections answer only as the real libraries can."""

import asyncio
import http.client
import os
import smtplib
import socket
import subprocess
import urllib.error
import urllib.request

import pytest
import requests

from gen_tests.support.asynchronous import VirtualLoop
from gen_tests.support.http_server import Reply, fake_http
from gen_tests.support.mail_server import fake_smtp
from gen_tests.support.processes import Exit, fake_process
from gen_tests.support.refusals import Rule, refusing
from gen_tests.support.sockets import fake_socket

URL = "https://service.invalid/items"


@pytest.fixture(autouse=True)
def nothing_real(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        rule = Rule(str(tmp_path), lambda: True, pytest.fail.Exception)
        with refusing(rule, patch):
            yield


def test_a_checked_command_never_returns_a_failure(monkeypatch):
    process = fake_process(monkeypatch, Exit(2, "out", "err"), TimeoutError)
    with pytest.raises(subprocess.CalledProcessError) as raised:
        subprocess.run(["tool"], input="in", check=True, capture_output=True, text=True)
    assert (raised.value.stdout, raised.value.stderr, process.input) == ("out", "err", b"in")
    with pytest.raises(subprocess.TimeoutExpired):
        subprocess.run(["tool", "again"], timeout=1)
    assert subprocess.run("tool", check=True).returncode == 0
    assert process.commands == [["tool"], ["tool", "again"], "tool"]


def test_a_shell_reports_a_missing_program_by_its_exit_code(monkeypatch):
    fake_process(monkeypatch, FileNotFoundError)
    with pytest.raises(FileNotFoundError):
        subprocess.call(["tool"])
    assert subprocess.call("tool", shell=True) == 127
    assert os.waitstatus_to_exitcode(os.system("tool")) == 127


def test_asyncio_gets_the_exit_code(monkeypatch):
    async def run():
        child = await asyncio.create_subprocess_exec("tool", stdout=subprocess.PIPE)
        return (await child.communicate())[0], child.returncode

    fake_process(monkeypatch, Exit(3, "out"))
    loop = VirtualLoop()
    assert loop.run(run()) == (b"out", 3)
    loop.finish()


def test_urlopen_raises_for_an_error_and_follows_a_redirect(monkeypatch):
    server = fake_http(monkeypatch, Reply(302, headers={"Location": "/new"}), Reply(404))
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(URL)
    assert server.requests == [("GET", URL), ("GET", "https://service.invalid/new")]


def test_a_session_retries_by_its_own_rules(monkeypatch):
    server = fake_http(monkeypatch, Reply(503), Reply(json={"id": 7}))
    retry = requests.adapters.Retry(2, status_forcelist=[503])
    with requests.Session() as session:
        session.mount("https://", requests.adapters.HTTPAdapter(max_retries=retry))
        assert session.put(URL, json=[1]).json() == {"id": 7}
    assert server.requests == [("PUT", URL, [1])] * 2


@pytest.mark.parametrize(
    ("answer", "error"),
    [(ConnectionRefusedError, requests.ConnectionError), (TimeoutError, requests.ReadTimeout)],
)
def test_a_library_raises_its_own_errors(monkeypatch, answer, error):
    fake_http(monkeypatch, answer)
    with pytest.raises(error):
        requests.get(URL, timeout=1)


def test_a_timeout_leaves_a_response_that_can_be_closed(monkeypatch):
    fake_http(monkeypatch, TimeoutError)
    connection = http.client.HTTPConnection("service.invalid")
    connection.request("GET", "/")
    with http.client.HTTPResponse(connection.sock) as response, pytest.raises(TimeoutError):
        response.begin()


def test_a_chunked_body_is_recorded_whole(monkeypatch):
    server = fake_http(monkeypatch)
    connection = http.client.HTTPConnection("service.invalid", 81)
    connection.request("POST", "/", iter([b"one ", b"two"]))
    assert connection.getresponse().status == 200
    assert server.requests == [("POST", "http://service.invalid:81/", "one two")]


def test_a_socket_has_every_method(monkeypatch):
    peer = fake_socket(monkeypatch, b"220 hello\n")
    with socket.create_connection(("service.invalid", 21), timeout=1) as link:
        link.sendall(b"HI")
        assert (link.makefile().readline(), link.recv(1)) == ("220 hello\n", b"")
    assert (peer.sent, peer.addresses) == (b"HI", [("service.invalid", 21)])
    with socket.socket() as unconnected, pytest.raises(BrokenPipeError):
        unconnected.send(b"HI")


def test_mail_goes_through_tls_and_a_login(monkeypatch):
    server = fake_smtp(monkeypatch)
    with smtplib.SMTP("mail.invalid") as client:
        client.starttls()
        client.login("ann", "secret")
        client.sendmail("a@x.invalid", ["b@x.invalid"], "Subject: Hi\n\n.dot\n")
    sent = {"from": "a@x.invalid", "to": ["b@x.invalid"], "subject": "Hi", "body": ".dot\n"}
    assert server.messages == [sent]


def test_asyncio_kills_a_slow_program_and_sends_several_lines(monkeypatch):
    async def run():
        child = await asyncio.create_subprocess_exec("tool")
        child.kill()
        _, writer = await asyncio.open_connection("service.invalid", 7)
        writer.writelines([b"HI", b"\n"])
        await writer.drain()
        writer.close()
        await child.wait()

    loop = VirtualLoop()
    fake_process(monkeypatch, TimeoutError)
    peer = fake_socket(monkeypatch)
    monkeypatch.setattr(os, "kill", lambda *call: pytest.fail("a real signal was sent"))
    loop.run(run())
    assert peer.sent == b"HI\n"
    loop.finish()
