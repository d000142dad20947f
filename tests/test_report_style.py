"""The report is the same under any matplotlib settings, and leaves them alone."""

import os
import subprocess
import sys
from pathlib import Path

import matplotlib.style
import pytest

import cardsim

pytestmark = pytest.mark.slow

SETTINGS = """backend: module://not_installed
text.usetex: True
font.family: serif
font.size: 22
figure.dpi: 37
figure.facecolor: black
axes.grid: True
image.origin: lower
savefig.bbox: tight
svg.image_inline: False
xtick.top: True
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    bots = [f"bot_{number}=random-follow" for number in range(9)]
    return cardsim.tournament(bots, games=72, seed=5, workers=1, out=tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def plain(run):
    return cardsim.report(run).read_bytes()


def test_the_command_ignores_matplotlibrc_and_mplbackend(cli, run, plain):
    backend = "module://matplotlib_inline.backend_inline"
    Path("matplotlibrc").write_text(SETTINGS)
    assert cli("report", run.folder, env={"MPLBACKEND": backend}).stderr == ""
    assert (run.folder / "report.html").read_bytes() == plain
    assert list(Path().iterdir()) == [Path("matplotlibrc")]


@pytest.mark.parametrize("style", ["dark_background", {"text.usetex": True}], ids=str)
def test_the_library_ignores_the_callers_style_and_leaves_it(run, plain, style):
    with matplotlib.style.context(style):
        before = dict(matplotlib.rcParams.copy())
        assert cardsim.report(run).read_bytes() == plain
        assert dict(matplotlib.rcParams.copy()) == before


def test_the_callers_back_end_survives_our_importing_matplotlib_first(run):
    code = (
        "import os, sys, cardsim; cardsim.report(sys.argv[1]); import matplotlib; "
        "print(os.environ['MPLBACKEND'], matplotlib.get_backend())"
    )
    command = [sys.executable, "-P", "-c", code, run.folder]
    shown = subprocess.check_output(command, env=os.environ | {"MPLBACKEND": "pdf"}, text=True)
    assert shown.split() == ["pdf", "pdf"]
