"""Definitions that are copied into a test file when one of its tests needs them.

Workers run the same source, with `stand_ins.py` in place of pytest and `unittest.mock`.
"""

from gen_tests.model.marks import UTC, marked

_HELPERS = {
    "first_items": """async def first_items(source, limit=12):
    items = []
    async for item in source:
        items.append(item)
        if len(items) == limit:
            break
    return items""",
    "write_file": """def write_file(name, text):
    path = <<pathlib:Path>>(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())""",
    "fake_file": '''@<<pytest:>>.fixture
def fake_file():
    """Serve a fixed path from memory, and collect what is written to it."""
    with <<contextlib:>>.ExitStack() as stack:

        def patch(owner, name, path, fake):
            real = getattr(owner, name)

            def either(file, *args, **kwargs):
                return (fake if str(file) == path else real)(file, *args, **kwargs)

            stack.enter_context(<<unittest:mock>>.patch.object(owner, name, either))

        def serve(path, text="", error=None):
            written = []

            def fake_open(file, mode="r", *args, **kwargs):
                if error:
                    raise error(path)
                data = text.encode() if "b" in mode else text
                handle = <<unittest:mock>>.mock_open(read_data=data)()
                handle.write, handle.writelines = written.append, written.extend
                return handle

            def fake_stat(file, **kwargs):
                if error is FileNotFoundError:
                    raise error(<<errno:>>.ENOENT, "No such file", path)
                return <<os:>>.stat_result((0o100644, 0, 0, 1, 0, 0, len(text), 0, 0, 0))

            for owner in (<<builtins:>>, <<io:>>, <<pathlib:Path>>):
                patch(owner, "open", path, fake_open)
            for owner in (<<os:>>, <<pathlib:Path>>):
                patch(owner, "stat", path, fake_stat)
            return written

        yield serve''',
    "replace": '''@<<pytest:>>.fixture
def replace():
    """Put an autospecced mock in place of a collaborator, for one test."""
    with <<contextlib:>>.ExitStack() as stack:

        def patch(owner, name, **behaviour):
            made = stack.enter_context(<<unittest:mock>>.patch.object(owner, name, autospec=True))
            for path, value in behaviour.items():
                *parents, last = path.split(".")
                setattr(<<functools:>>.reduce(getattr, parents, made), last, value)
            return made

        yield patch''',
    "FinishedProcess": """class FinishedProcess(<<contextlib:>>.AbstractContextManager):
    def __init__(self, returncode, output):
        stream = <<io:>>.StringIO if isinstance(output, str) else <<io:>>.BytesIO
        self.returncode, self.stdout, self.stderr = returncode, stream(output), stream()
        self.wait = self.poll = lambda timeout=None: returncode
        self.communicate = lambda *args, **kwargs: (output, output[:0])

    def __exit__(self, *error):
        return None""",
    "FakeSocket": """class FakeSocket(<<contextlib:>>.AbstractContextManager):
    def __init__(self, reply):
        self.sent, self.recv = [], <<io:>>.BytesIO(reply).read
        self.sendall = self.sent.append
        self.connect = self.settimeout = self.close = lambda *args: None

    def send(self, data):
        self.sent.append(data)
        return len(data)

    def __exit__(self, *error):
        return None""",
    "url_response": """def url_response(status, text):
    body, headers = <<io:>>.BytesIO(text.encode()), <<email.message:>>.Message()
    return <<urllib.response:>>.addinfourl(body, headers, "", status)""",
    "http_response": """def http_response(status, text):
    response = <<requests:>>.Response()
    response.status_code, response.raw = status, <<io:>>.BytesIO(text.encode())
    response.encoding = "utf-8"
    return response""",
    "fixed_now": f"""def fixed_now(tz=None):
    now = <<datetime:>>.datetime(2024, 3, 15, 12, 0, tzinfo={UTC})
    return now.astimezone(tz) if tz else now.replace(tzinfo=None)""",
    "frozen": '''def frozen(real):
    """Stand in for `date` or `datetime`, whose clocks cannot be patched."""

    class LikeReal(type):
        def __call__(cls, *args, **kwargs):
            return real(*args, **kwargs)

        def __instancecheck__(cls, value):
            return isinstance(value, real)

    class Frozen(real, metaclass=LikeReal):
        now = utcnow = staticmethod(<<:fixed_now>>)

        @classmethod
        def today(cls):
            return cls.now() if hasattr(real, "now") else cls.now().date()

    return Frozen''',
}
HELPERS = {name: marked(source) for name, source in _HELPERS.items()}
