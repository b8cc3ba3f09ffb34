"""Makes a git repository of two releases of each library in configs/studies/maintainers.yaml.

python experiments/fetch_releases.py     # into build/releases
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "build" / "releases"
RELEASES = {
    "cachetools": ("4.2.0", "4.2.1"),
    "humanize": ("4.12.0", "4.12.1"),
    "semver": ("2.10.1", "2.10.2"),
    "toolz": ("1.0.0", "1.1.0"),
}


def commit_release(repository: Path, version: str) -> None:
    name = repository.name
    with tempfile.TemporaryDirectory() as scratch:
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", scratch]
        subprocess.run([*download, f"--no-binary={name}", f"{name}=={version}"], check=True)
        (archive,) = Path(scratch).iterdir()
        shutil.unpack_archive(archive, scratch)
        tree = Path(scratch, f"{name}-{version}")
        git = ["git", f"--git-dir={repository}/.git", f"--work-tree={tree}"]
        git += ["-c", "user.name=gen-tests", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for words in (["add", "-Af"], ["commit", "-qm", version], ["tag", version]):
            subprocess.run([*git, *words], cwd=tree, check=True)


def main() -> None:
    for name, versions in RELEASES.items():
        if not (FOLDER / name).exists():
            unfinished = FOLDER / "unfinished" / name
            shutil.rmtree(unfinished, ignore_errors=True)
            subprocess.run(["git", "init", "-q", unfinished], check=True)
            for version in versions:
                commit_release(unfinished, version)
            subprocess.run(["git", "reset", "-q", "--hard"], cwd=unfinished, check=True)
            unfinished.rename(FOLDER / name)


if __name__ == "__main__":
    main()
