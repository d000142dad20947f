"""Other people's code: when it is isolated, what it cannot do, and what it still can."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from bots import bot, csv_bytes, is_gone, record, start, wait_until, write

import cardsim
from cardsim.bots.remote import sandbox

confining = pytest.mark.skipif(bool(sandbox.gaps()), reason="this system cannot confine bots")
GRADING = {"against": "long-suit", "games": 8, "seed": 7, "on_fault": "forfeit"}
LOW = "return view.legal.lowest()"


def isolated(run):
    return [
        each["isolated"] for each in record(run.folder)["entrants"] if each["kind"] != "shipped"
    ]


@pytest.mark.parametrize(
    ("strategies", "options", "expected"),
    [
        (["one/a.py", "one/b.py"], {}, [False, False]),
        (["one/a.py", "two/c.py"], {}, [True, True]),
        (["one"], {}, [True, True]),
        (["one"], {"trust": True}, [False, False]),
        (["one/a.py"], {"isolate": True}, [True]),
    ],
)
@pytest.mark.slow
def test_who_is_isolated_and_that_their_seed_is_too_long_to_guess(
    strategies, options, expected, caplog
):
    for path in ("one/a.py", "one/b.py", "two/c.py"):
        bot(path)
    run = cardsim.tournament(strategies, games=4, **options)
    assert isolated(run) == expected
    assert (run.seed > 2**100) == expected[0]
    assert "not isolated" not in caplog.text


@confining
@pytest.mark.spawns
def test_a_submission_reaches_nothing_outside_its_scratch_folder(tmp_path, monkeypatch):
    grades, rival = Path(write("grades.csv", "secret")).resolve(), Path(bot("class/z/bot.py"))
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"open({str(grades)!r}).read()",
            f"open({str(grades)!r}, 'a')",
            f"os.truncate({str(grades)!r}, 0)",
            f"os.unlink({str(grades)!r})",
            f"os.link({str(grades)!r}, 'link')",
            f"open({str(tmp_path / 'new')!r}, 'w')",
            f"open({str(rival.resolve())!r})",
            f"open({str(tmp_path / 'run/run.json')!r})",
            f"os.listdir({str(tmp_path)!r})",
            f"open('/proc/{sleeper.pid}/cmdline')",
            f"os.kill({sleeper.pid}, 9)",
            f"socket.create_connection({server.getsockname()!r})",
            "socket.socket(type=socket.SOCK_DGRAM)",
            f"subprocess.check_call(['cat', {str(grades)!r}])",
            "os.environ['COURSE_TOKEN']",
            "os.setpgid(0, 0)",
        ]
        for number, attempt in enumerate(attempts):
            bot(f"class/{number}/bot.py", f"{attempt}\n{LOW}", top="import socket, subprocess")
        bot("class/modes/bot.py", f"os.chmod({str(grades)!r}, 0)\n{LOW}")
        mode = grades.stat().st_mode
        try:
            run = cardsim.tournament("class", out="run", **GRADING | {"games": 4})
            assert sleeper.poll() is None
        finally:
            sleeper.kill()
            sleeper.wait()
    faults = run.summary.set_index("strategy")["faults"]
    assert [faults[f"{n}/bot"] for n in range(len(attempts))] == [4] * len(attempts)
    assert faults["z/bot"] == 0
    assert (grades.read_text(), grades.stat().st_mode) == ("secret", mode)
    assert record("run")["unenforced"] == []


def test_many_files_named_one_by_one_are_said_not_to_be_isolated(caplog):
    files = [bot(f"class/{number}.py") for number in range(6)]
    cardsim.tournament(files, games=1, workers=1)
    assert caplog.text.count("not isolated. To isolate them, name their folder instead: class") == 1


@confining
@pytest.mark.spawns
def test_a_bot_leaves_no_mark_on_a_file_that_others_can_read(monkeypatch):
    write("libs/pack/__init__.py", "")
    shared = Path(write("libs/pack/table.txt", "")).resolve()
    monkeypatch.setattr(sys, "path", [*sys.path, str(shared.parents[1])])
    os.utime(shared, (1, 2))
    top = f"""
    import ctypes, struct
    from fcntl import *
    one, other = open({str(shared)!r}), open({str(shared)!r})
    one.read()
    flock(one, LOCK_EX)
    flock(other, LOCK_EX | LOCK_NB)
    def lock(kind): return struct.pack("hhqqi4x", kind, 0, 0, 0, 0)
    raw = ctypes.CDLL(None).fcntl
    for command in (F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW, F_SETLK + 2**32):
        assert raw(one.fileno(), ctypes.c_long(command), lock(F_RDLCK)) == 0
        assert fcntl(other, F_OFD_GETLK, lock(F_WRLCK)) == lock(F_UNLCK)
    assert raw(one.fileno(), F_SETLEASE, F_RDLCK) == -1
    assert raw(os.open(os.path.dirname(os.__file__), 0), F_NOTIFY, DN_ACCESS) == -1
    """
    assert cardsim.tournament(bot("class/a.py", top=top), games=1, isolate=True).faults.empty
    assert shared.stat().st_atime == 1


@confining
@pytest.mark.spawns
def test_of_a_folder_on_the_import_path_a_bot_gets_only_the_libraries(tmp_path, monkeypatch):
    given = ["libs/plain.py", "libs/pack/__init__.py", "libs/pack/table.txt", "pipped/a.py"]
    given += ["project/edited/__init__.py"]
    kept = ["libs/notes.csv", "libs/solution.py", "libs/exams/a.py", "libs/old/__init__.py"]
    kept += ["libs/old/run/run.json", "libs/team/__init__.py", "rival/brain.py", "mine.py"]
    kept += ["project/notes.txt"]
    for name in given + kept:
        write(name, "")
    kept += [bot("libs/team/bot.py"), bot("rival/bot.py"), bot("project/b.py"), "libs/run/run.json"]
    write("pipped-1.dist-info/RECORD", "pipped/a.py,,")
    write("site-packages/edited-1.dist-info/direct_url.json", '{"dir_info": {"editable": true}}')
    folders = [str(tmp_path / name) for name in ("", "libs", "rival", "project", "site-packages")]
    monkeypatch.setattr(sys, "path", [*sys.path, *folders])
    top = f"""
    import plain, pack, pipped.a, edited, subprocess
    subprocess.run([sys.executable, "-S", "-c", "import plain, pack"], check=True)
    def opens(name):
        try:
            os.close(os.open(os.path.join({str(tmp_path)!r}, name), os.O_RDONLY))
        except OSError:
            return False
        return True
    """
    body = f"assert (got := list(filter(opens, {[*given, *kept, 'libs']}))) == {given}, got\n{LOW}"
    bot("class/a.py", body, top=top)
    assert cardsim.tournament(["class", "long-suit"], games=1, out="libs/run").faults.empty


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_files_that_are_deleted_but_held_count_together():
    top = """
    import mmap, tempfile
    def hold(count):
        files = [tempfile.TemporaryFile() for _ in range(count)]
        return [(file.truncate(40 << 20), file, mmap.mmap(file.fileno(), 0)) for file in files]
    """
    orphan = "if not os.fork():\n    held = hold(3)\n    os.fork() and os._exit(0)\ntime.sleep(9)"
    bot("class/bob.py", orphan, "Bob", top)
    bot("class/ann.py", f"held = hold(2); time.sleep(0.03)\n{LOW}", "Ann", top)
    run = cardsim.tournament(
        "class", memory=100, time_budget=9, workers=1, **GRADING | {"games": 1}
    )
    assert run.faults["strategy"].tolist() == ["bob"]
    assert "over 100 MB of files" in run.faults["cause"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
@pytest.mark.slow
def test_no_link_import_or_quoted_name_brings_a_bot_a_rivals_files():
    texts = "[p.read_text() for p in Path.home().rglob('*') if p.is_file()]"
    looks = f"assert 'SEC' + 'RET' not in str({texts})"
    top = (
        "from pathlib import Path\nif False: from ..bo import bot; import bo_brain\n'bo_model.json'"
    )
    for name in ("class/ann/bot.py", "class/cy.py"):
        bot(name, f"{looks}\n{LOW}", top=top)
    for name in ("class/bo/bot.py", "class/bo.py", "reference/bot.py"):
        bot(name, top="# SECRET")
    for name in ("class/bo_brain.py", "class/bo_model.json", "class/grades.csv"):
        write(name, "# SECRET")
    Path("class/ann/notes.txt").symlink_to("../grades.csv")
    assert cardsim.tournament("class", share="class/bo_*", **GRADING).faults.empty
    assert cardsim.tournament(["class/ann/bot.py", "class/bo/bot.py"], **GRADING).faults.empty


def test_what_is_not_enforced_is_said_once_and_recorded(monkeypatch, caplog):
    monkeypatch.setattr(sandbox, "gaps", lambda: ["use the network", "reach other processes"])
    run = cardsim.tournament(bot("b.py"), games=4, isolate=True)
    assert caplog.text.count("They can still use the network; reach other processes.") == 1
    assert {"use the network"} <= set(record(run.folder)["unenforced"])
    assert "use the network" in cardsim.report(run).read_text("utf-8")


REMEMBERS = """
if not hasattr(self, "first"):
    self.first = True
    note = Path(os.environ.get("TMPDIR", "."), "seen.txt")
    SEEN.extend(note.read_text().split() if note.exists() else [])
    assert str(view.table.mask) not in SEEN, "met this deal before"
    SEEN.append(str(view.table.mask))
    note.write_text(" ".join(SEEN[-50:]))
return view.legal.lowest()
"""


@pytest.mark.parametrize("against", [[], ["long-suit"]])
@pytest.mark.spawns
def test_nothing_passes_from_one_play_of_a_deal_to_another(against):
    # With small hands, the cards left on the table tell the deal.
    bot("class/a.py", REMEMBERS, top="from pathlib import Path\nSEEN = []")
    options = {"players": 3, "hand_size": 9, "games": 60, "workers": 2, "seed": 1}
    run = cardsim.tournament(["class", "highest-card"], against=against, **options)
    assert run.faults.empty
    assert run.reproducible
    assert [path.name for path in Path("class").iterdir()] == ["a.py"]


@pytest.mark.slow
def test_an_honest_bot_plays_the_same_games_either_way():
    honest = {
        "random": ("import random", "return random.choice(view.legal)"),
        "from": ("from random import gauss", "return view.legal[-(gauss(0, 1) > 0)]"),
        "numpy": ("import numpy as np", "return view.legal[np.random.randint(len(view.legal))]"),
        "late": ("", "from numpy import random\nreturn view.legal[-(random.rand() < 0.5)]"),
        "data": ("", "return view.legal[int(open('data/end.txt').read())]"),
        "log": ("", f"open('data/log.txt', 'a').write('x')\n{LOW}"),
        "empty": ("", f"open('logs/log.txt', 'a').write('x')\n{LOW}"),
        "hidden": ("", "return view.legal[int(open('.cache/end.txt').read())]"),
        "value": ("import multiprocessing as mp", "return view.legal[mp.Value('i', -1).value]"),
        "sqlite": ("import sqlite3", f"sqlite3.connect('a.db').execute('vacuum')\n{LOW}"),
        "temporary": ("import tempfile", f"tempfile.TemporaryFile().close()\n{LOW}"),
    }
    for name, (top, body) in honest.items():
        bot(f"class/{name}/bot.py", body, top=top)
        write(f"class/{name}/{'.cache' if name == 'hidden' else 'data'}/end.txt", "-1")
    Path("class/empty/logs").mkdir()
    confined = cardsim.tournament("class", games=44, seed=1)
    assert confined.summary["games"].all()
    assert not Path("class/log/data/log.txt").exists()
    trusted = cardsim.tournament("class", games=44, seed=1, trust=True)
    assert csv_bytes(confined.folder) == csv_bytes(trusted.folder)
    assert (confined.reproducible, trusted.reproducible) == (True, True)
    assert not any(each["apart"] for each in record(trusted.folder)["entrants"])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a pool cannot import the bot")
@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.slow
def test_a_bot_that_works_as_a_script_works_here(isolate):
    top = """
    import pickle
    from concurrent.futures import ProcessPoolExecutor
    class Table:
        end = -1
    def pick(view, end): return view.legal[end]
    if __name__ == "__main__":
        pickle.dump(Table(), open("table.pkl", "wb"))
    POOL = ProcessPoolExecutor(1)
    """
    body = "return POOL.submit(pick, view, pickle.load(open('table.pkl', 'rb')).end).result()"
    bot("mine/b.py", body, top=top)
    subprocess.run([sys.executable, "b.py"], cwd="mine", check=True)
    run = cardsim.tournament(["mine/b.py", "highest-card"], **GRADING, isolate=isolate)
    assert run.faults.empty
    assert run.summary["mean_score"].nunique() == 1


@pytest.mark.slow
def test_it_needs_no_fork(cli):
    write("site/sitecustomize.py", "import os\nvars(os).pop('fork', None)")
    bot("class/a.py", "return random.choice(view.legal)", top="import random")
    env = {"PYTHONPATH": str(Path("site").resolve())}
    cli("tournament", "class", "long-suit", "--games", 4, "--seed", 1, "--out", "run", env=env)
    forked = cardsim.tournament(["class", "long-suit"], games=4, seed=1)
    assert csv_bytes("run") == csv_bytes(forked.folder)


def test_a_program_is_confined_with_its_helpers_wherever_it_is_named_from(tmp_path):
    write("prog/strategy.py", "END = -1")
    write(
        "prog/main.py",
        """
        import json, sys, strategy
        open("log.txt", "w")
        input(); print('{"protocol": 1}', flush=True)
        for line in sys.stdin:
            print(json.dumps({"move": json.loads(line)["legal"][strategy.END]}), flush=True)
        """,
    )
    program = f'exec:"{sys.executable}" "{tmp_path / "prog/main.py"}"'
    run = cardsim.tournament([program, bot("b/b.py", "return view.legal[-1]")], **GRADING)
    assert isolated(run) == [True, True]
    assert run.summary["mean_score"].nunique() == 1
    assert not Path("log.txt").exists()
    shutil.rmtree("prog")
    assert cardsim.reproduce(run)["matches"].all()


@pytest.mark.parametrize("form", ["zip", "gztar"])
@pytest.mark.slow
def test_an_archive_plays_as_its_folder_does_and_can_then_be_deleted(form):
    bot("class/Zoë Ng/bot.py", "return view.legal[int(open('end.txt').read())]")
    write("class/Zoë Ng/end.txt", "-1")
    bot("class/bo.py")
    archive = shutil.make_archive("export", form, ".", "class")
    packed, unpacked = (cardsim.tournament(each, **GRADING) for each in (archive, "class"))
    assert isolated(packed) == [True, True]
    assert csv_bytes(packed.folder) == csv_bytes(unpacked.folder)
    Path(archive).unlink()
    assert cardsim.reproduce(packed)["matches"].all()


def test_a_bad_archive_is_refused():
    with zipfile.ZipFile("escape.zip", "w") as zipped:
        zipped.writestr("../bot.py", "")
    huge = tarfile.TarInfo("weights.bin")
    huge.size = 2 * 10**9
    Path("huge.tar").write_bytes(huge.tobuf())
    write("cut.zip", "PK")
    causes = {"escape.zip": "leads out", "huge.tar": "unpacks to over", "cut.zip": "be unpacked"}
    for name, cause in causes.items():
        with pytest.raises(cardsim.UsageError, match=cause):
            cardsim.tournament(name)


def test_everything_that_is_left_out_is_named(caplog):
    bot("class/ann.py")
    bot("class/bo.py.txt")
    write("class/cy.py", "class Bot:\n    def lead(self, view): pass")
    write("class/di.ipynb", "{}")
    run = cardsim.tournament("class", **GRADING)
    assert run.summary[["source", "status"]].values.tolist() == [
        ["ann.py", "ok"],
        ["cy.py", "failed"],
    ]
    notes = record(run.folder)["left_out"]
    assert ["end its name with .py" in notes[0], "notebook" in notes[1]] == [True, True]
    assert all(note in caplog.text for note in notes)


def test_a_submission_cannot_end_the_run_by_raising_our_own_errors():
    bot("class/a.py", top="raise UsageError('stop everything')")
    bot("class/b.py", "os.write(4, b'{' * 99 + b'\\n'); os.close(3)")
    bot("class/c.py")
    bot("class/d.py", top=f"import {'x' * 300}\nclass Deep({'+'.join('1' * 400)}): pass")
    write(f"class/c_{'x' * 253}", "data")
    summary = cardsim.tournament("class", **GRADING).summary.set_index("source")
    assert summary["status"].to_dict() == {"c.py": "ok", "b.py": "retired"} | dict.fromkeys(
        ["a.py", "d.py"], "failed"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs kill -9")
@pytest.mark.parametrize("mode", ["--trust", "--isolate"])
@pytest.mark.slow
def test_no_process_or_scratch_folder_outlives_a_killed_run(mode, tmp_path):
    import psutil

    top = "import re, subprocess\nsubprocess.Popen(['sleep', '99'])"
    bot("b.py", "re.match('(a+)+$', 'a' * 60 + 'b')", top=top)
    (temporary := tmp_path / "temporary").mkdir()

    def family():
        members = psutil.Process(process.pid).children(recursive=True)
        return Path("run/run.json").exists() and "sleep" in str(members) and members

    env = {**os.environ, "TMPDIR": str(temporary)}
    with start("tournament", "b.py", mode, "--out", "run", env=env) as process:
        members = wait_until(family)
        process.kill()
    assert wait_until(lambda: all(is_gone(each.pid) for each in members), 10)
    assert wait_until(lambda: not any(temporary.iterdir()), 10)


def test_replay_shows_an_isolated_bots_prints_and_trust_allows_its_debugger(cli):
    body = "print('\\x1b[2Jthinking')\nif os.environ.get('DEBUG'): breakpoint()\n" + LOW
    folder = cardsim.tournament(bot("b.py", body), games=1, isolate=True).folder
    done = cli("replay", folder, 0, "--json")
    assert json.loads(done.stdout)["faults"] == []
    assert done.stderr.count("thinking") > 4
    assert "\x1b" not in done.stderr
    typed = "p 6 * 7000\nquit\n"
    done = cli("replay", folder, 0, "--trust", env={"DEBUG": "1"}, input=typed, status=130)
    assert "42000" in done.stdout
