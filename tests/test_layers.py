"""The main story under each sandbox layer, on the kind of host that gets it."""

import json
import subprocess
import sys

import pytest

from gen_tests import _native
from gen_tests.model.stages import Layer

# What each host lacks beyond Linux 4.18, and the layer that is left.
HOSTS = {
    "cluster": (["network-namespaces"], Layer.NAMESPACE),
    "container": (["namespaces"], Layer.SECCOMP),
}
BARE_HOST = ("namespaces", "seccomp")
SUBJECT = """
    from pathlib import Path

    def save(count: int) -> None:
        Path("counts").mkdir()
        Path("counts/last.txt").write_text("none" if count == 0 else "some")
    """
# Confines itself in the folder `scratch`, and prints the error of each attempt in its arguments.
ATTEMPTS = """
import errno, json, os, sys
from gen_tests.model.stages import Layer, Stage
from gen_tests.sandboxed.confinement.startup import confine

def error_of(attempt):
    try:
        exec(attempt)
    except OSError as error:
        return errno.errorcode.get(error.errno, "EACCES")

job = {"layer": Layer[sys.argv[1]], "scratch": os.path.abspath("scratch"), "parent": os.getppid()}
confine(job, Stage[sys.argv[2]])
os.chdir(job["scratch"])
print(json.dumps({attempt: error_of(attempt) for attempt in sys.argv[3:]}))
"""
INSIDE = {
    "os.makedirs('a/b/')": None,
    "open('a/b/new', 'w').write('text')": None,
    "os.rename('a/b/new', 'a/moved')": None,
    "os.unlink('moved', dir_fd=os.open('a', os.O_RDONLY))": None,
    "open(os.devnull, 'w')": None,
    "os.mkdir('a')": "EEXIST",
    "os.mkdir('absent/b')": "ENOENT",
}
OUTSIDE = [
    "open('../scratch-too/kept', 'w')",
    "open('link-to-file', 'a')",
    "open('link-to-nothing', 'w')",
    "os.unlink('link-to-folder/kept')",
    "os.unlink('kept', dir_fd=os.open('link-to-folder', os.O_RDONLY))",
    "os.rename('../scratch-too/kept', 'mine')",
    "os.link('../scratch-too/kept', 'mine')",
    "os.mkdir('../scratch-too/new/')",
]


@pytest.fixture(params=HOSTS)
def host(request, old_kernel, tmp_path):
    lacks, layer = HOSTS[request.param]
    if not _native.is_available(layer, str(tmp_path)):
        pytest.skip("this kernel or container lacks the layer")
    return old_kernel(*lacks), layer


def check_generate_again_and_score(project, layer, imitate, *flags):
    entry = project.generate_for(SUBJECT, *flags, executions=400, preexec_fn=imitate)
    assert (project.report()["sandbox"], entry["coverage"]) == (layer.name.lower(), 100)
    written = project.tests()
    assert 'assert Path("counts/last.txt").read_text() ==' in written
    project.generate("subject.py", *flags, executions=400, preexec_fn=imitate)
    assert project.tests() == written
    gate = "score subject.py --tests tests --fail-under 100 --fail-under-mutation 50 --jobs 1"
    scored = project.run(*gate.split(), *flags, preexec_fn=imitate)
    assert scored.returncode == 0, scored.stdout + scored.stderr


def test_generate_again_score_and_campaign(project, host):
    imitate, layer = host
    check_generate_again_and_score(project, layer, imitate)
    plan = "subjects: [subject.py]\nalgorithms: [{name: ours, tests: tests}]\nruns: 1\nbudget: 1\n"
    project.write("study.yaml", plan + "mutants: 0\n")
    project.run("campaign", "run", "study.yaml", "--out", "out", preexec_fn=imitate)
    (result,) = project.root.glob("out/runs/*/*/0/result.json")
    assert json.loads(result.read_text())["coverage"] == 100


def test_a_host_with_no_kernel_layer_runs_code_only_when_asked_to(project, old_kernel):
    imitate = old_kernel(*BARE_HOST)
    project.write("subject.py", SUBJECT)
    refused = project.run("subject.py", preexec_fn=imitate)
    assert refused.returncode == 2 and "--sandbox audit" in refused.stderr
    assert not (project.root / "tests").exists()
    check_generate_again_and_score(project, Layer.AUDIT, imitate, "--sandbox", "audit")
    check_attempts(project, Layer.AUDIT, "ZYGOTE", imitate)


def check_attempts(project, layer, stage, imitate=None):
    kept = project.write("scratch-too/kept", "kept")
    (scratch := project.root / "scratch").mkdir()
    for name, target in {"file": kept, "folder": kept.parent, "nothing": f"{kept}.new"}.items():
        (scratch / f"link-to-{name}").symlink_to(target)
    command = [sys.executable, "-B", "-c", ATTEMPTS, layer.name, stage, *INSIDE, *OUTSIDE]
    errors = json.loads(subprocess.check_output(command, cwd=project.root, preexec_fn=imitate))
    assert {attempt: errors[attempt] for attempt in INSIDE} == INSIDE
    assert [attempt for attempt in OUTSIDE if errors[attempt] is None] == []
    assert [(file, file.read_text()) for file in kept.parent.iterdir()] == [(kept, "kept")]


def test_only_the_scratch_folder_can_be_changed(project, host):
    imitate, layer = host
    check_attempts(project, layer, "ZYGOTE", imitate)


@pytest.mark.parametrize("layer", [Layer.LANDLOCK, Layer.NAMESPACE, Layer.SECCOMP])
def test_the_same_holds_in_a_watched_run(project, layer):
    if not _native.is_available(layer, str(project.root)):
        pytest.skip("this kernel or container lacks the layer")
    check_attempts(project, layer, "WATCHED")
