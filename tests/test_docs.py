"""The examples in the README and the docs work as shown."""

import doctest
import re
import runpy
import shlex
import shutil
import textwrap
from pathlib import Path

import pytest
from bots import CHECKOUT, bot, write

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CONTRIBUTING.md", *sorted(CHECKOUT.glob("docs/*.md"))]
README = PAGES[0].read_text("utf-8")


def blocks(text, language):
    return [
        body
        for kind, body in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL)
        if kind == language
    ]


def words_of(command):
    return shlex.split(command, comments=True)[1:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_sessions_give_the_output_shown(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_api_reference_is_what_the_source_gives():
    pytest.importorskip("griffe")
    page = runpy.run_path(CHECKOUT / "docs" / "write_api.py")["page"]()
    assert page == (CHECKOUT / "docs" / "api.md").read_text("utf-8"), "Run docs/write_api.py."


def test_the_readme_shows_real_output(cli):
    for file, code in zip(("thrifty.py", "aces.py"), blocks(README, "python"), strict=True):
        write(file, code)
    sessions = blocks(README, "console")
    assert sessions
    for session in sessions:
        command, *shown = session.replace("█", "#").splitlines()
        printed = cli(*words_of(command.removeprefix("$ "))).stdout.replace("\\", "/")
        assert printed.splitlines()[: len(shown)] == shown


@pytest.mark.slow
def test_the_instructors_page_from_start_to_finish(cli):
    cli("new", "submissions/Ann Lee/bot.py")
    bot("submissions/Zoë Ng/week 3/bot.py", "1 / 0")
    write("submissions/Cy Young/bot.py", "class Bot(TrickPlayer)")
    shutil.make_archive("submissions", "zip", "submissions")
    write("roster.csv", "Name,ID\nAnn Lee,1\nBo Diaz,2\nCy Young,3\nZoë Ng,4\n")
    page = (CHECKOUT / "docs" / "instructors.md").read_text("utf-8")
    write("scale.txt", blocks(page, "text")[0])
    for line in "".join(blocks(page, "")).splitlines():
        small = " --games 40 --max-games 40 --explain 0" * line.startswith("cardsim grade")
        if line.startswith("cardsim"):
            cli(*words_of(re.sub(r"--games \d+", "--games 180", line) + small))
    assert Path("ranking/report.html").exists()
    grades = Path("grades/grades.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [line.split(",")[:3] for line in grades] == [
        ["Ann Lee", "1", "ok"],
        ["Bo Diaz", "2", "missing"],
        ["Cy Young", "3", "broken"],
        ["Zoë Ng", "4", "faulty"],
    ]


@pytest.mark.slow
def test_the_tutorial_on_games_from_start_to_finish(cli):
    page = (CHECKOUT / "docs" / "adding-a-game.md").read_text("utf-8")
    game, collector, _, imagine = blocks(page, "python")
    write("suits.py", game)
    write("collector.py", collector)
    compared, *others = blocks(page, "")[1].replace("=100", "=5").splitlines()
    assert "collector is better" in cli(*words_of(compared)).stdout
    for line in others:
        cli(*words_of(line))
    write("quick.py", f"from cardsim import Deck, Hand\n{game}\n{textwrap.indent(imagine, '    ')}")
    for file in ("suits.py", "quick.py"):
        assert "warning" not in cli("check", "--game", file).stdout
