import subprocess


def revision(folder: str) -> str | None:
    done = subprocess.run(["vcs", "id", folder], capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else None
