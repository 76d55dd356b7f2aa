"""Finds the JDKs that the tools run."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
ROOT = TOOLS.parent
VERSION = "28"


def _is_jdk28(home: Path) -> bool:
    try:
        release = (home / "release").read_text()
    except OSError:
        return False
    return bool(re.search(rf'^JAVA_VERSION="{VERSION}\b', release, re.MULTILINE)) and (home / "bin/javac").exists()


def _install(script: str) -> Path:
    done = subprocess.run([TOOLS / script], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"tools/{script} failed with status {done.returncode}")
    return Path(done.stdout.strip())


@functools.cache
def jdk28(*, install: bool = True) -> Path:
    """The JDK 28 at JAVA_HOME, or else, if `install` allows it, the one that get-jdk28 provides."""
    home = os.environ.get("JAVA_HOME")
    if home and _is_jdk28(Path(home)):
        return Path(home).resolve()
    if install:
        return _install("get-jdk28")
    problem = f"JAVA_HOME ({home}) is not a JDK 28" if home else "JAVA_HOME is not set"
    sys.exit(f"{problem}. Point it at a JDK 28; on Debian: export JAVA_HOME=$(tools/get-jdk28)")


@functools.cache
def graal() -> Path:
    """The GraalVM that get-graal provides."""
    return _install("get-graal")
