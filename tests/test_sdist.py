"""The source distribution holds all that building and testing need."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from bots import CHECKOUT

pytestmark = pytest.mark.slow

FOLDERS = ["benchmarks", "cardsim", "docs", "results/sample", "strategies", "tests"]
FILES = ["CONTRIBUTING.md", "MANIFEST.in", "README.md", "pyproject.toml", "setup.py"]


def test_the_sdist_lacks_nothing():
    pytest.importorskip("setuptools", minversion="84.2")
    for folder in FOLDERS:
        litter = shutil.ignore_patterns("__pycache__", ".*", "*.so", "*.pyd")
        shutil.copytree(CHECKOUT / folder, folder, ignore=litter)
    for file in FILES:
        shutil.copy(CHECKOUT / file, file)
    wanted = {path.as_posix() for path in Path().rglob("*") if path.is_file()}
    build = "from setuptools.build_meta import build_sdist; build_sdist('dist')"
    subprocess.run([sys.executable, "-P", "-c", build], check=True, capture_output=True)
    with tarfile.open(next(Path("dist").iterdir())) as archive:
        assert wanted <= {name.partition("/")[2] for name in archive.getnames()}
