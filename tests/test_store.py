"""The store of attempts holds only what a rerun would find again, and the default one is bounded."""

import json
import signal
import subprocess
import sys

import premsel
import psutil
import pytest
from conftest import LIBRARY, command, refusal
from premsel.provers import catalogue
from premsel.provers.outputs import Run, interpret
from premsel.provers.prover import Attempt, Outcome, Verdict
from premsel.runs.store import DefaultStore, Store
from test_processes import wait_until

ONE = {"only": ["union_comm"], "slices": [4], "time_limit": 0.2}


def busy(write, tmp_path):
    code = f"import os\nopen({str(tmp_path / 'pid')!r}, 'w').write(f'{{os.getpid()}} ')\nwhile True: pass"
    return write("busy.toml", f"[busy]\ncommand = {json.dumps([sys.executable, '-S', '-c', code])}")


def test_a_time_out_on_a_paused_machine_is_tried_again_and_a_real_one_is_not(write, tmp_path):
    prover, only = busy(write, tmp_path), write("only", "union_comm")
    arguments = (
        "reprove",
        LIBRARY,
        "--prover",
        prover,
        "--only",
        only,
        "--slices",
        4,
        "--time-limit",
        1,
        "--json",
    )
    with subprocess.Popen(command(*arguments), stdout=subprocess.PIPE) as process:
        wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text().endswith(" "))
        psutil.Process(int((tmp_path / "pid").read_text())).send_signal(signal.SIGSTOP)
        assert json.loads(process.stdout.read())["timeouts"] == 1
    again = [premsel.reprove(LIBRARY, provers=prover, **ONE | {"time_limit": 1}).summary() for _ in range(2)]
    assert [(it["timeouts"], it["new_attempts"]) for it in again] == [(1, 1), (1, 0)]


@pytest.mark.parametrize(
    ("stdout", "cpu", "wall", "is_repeatable"),
    [
        ("% SZS status Timeout", 1.0, 5.1, False),
        ("% SZS status Timeout", 4.9, 5.1, True),
        ("% SZS status GaveUp", 1.0, 5.1, False),
        ("% SZS status GaveUp", 1.0, 1.1, True),
        ("std::bad_alloc", 1.0, 1.1, False),
    ],
)
def test_a_provers_own_wall_clock_counts_the_same(stdout, cpu, wall, is_repeatable):
    attempt = Attempt("p", "1", ("p",), "szs", "", 3, True, True, 5.0, 100)
    assert interpret(attempt, Run(stdout, cpu_seconds=cpu, wall_seconds=wall)).is_repeatable == is_repeatable


@pytest.mark.parametrize("program", [["sh", "wrap.sh"], ["./wrap.sh"]])
def test_editing_a_wrapper_script_reruns_its_attempts_and_moving_it_does_not(write, tmp_path, program):
    def attempts(folder, status):
        write(f"{folder}/wrap.sh", f"#!/bin/sh\necho 'version 1.0'; echo '% SZS status {status}'").chmod(
            0o755
        )
        prover = write(f"{folder}/p.toml", f"[p]\ncommand = {json.dumps(program)}\nversion_arguments = []")
        summary = premsel.reprove(LIBRARY, provers=prover, **ONE).summary()
        return summary["new_attempts"], summary["proved"]

    assert [attempts("a", "GaveUp"), attempts("b", "GaveUp"), attempts("a", "Theorem")] == [
        (1, 0),
        (0, 0),
        (1, 1),
    ]


def test_the_default_store_forgets_its_oldest_attempts(monkeypatch):
    monkeypatch.setenv("PREMSEL_STORE_MEGABYTES", "0.5")
    store, attempt = Store(DefaultStore()), Attempt("p", "1", ("p",), "szs", "", 3, True, True, 1.0, 100)
    for number in range(200):
        store.put(f"key{number}", attempt, Outcome(Verdict.PROVED, proof="x" * 10_000))
    assert store.get("key199") and store.get("key180") and not store.get("key100")
    assert store.path.stat().st_size < 0.6 * 2**20
    store.close()


def test_an_unwritable_cache_names_the_way_out(write):
    assert "--store" in refusal("reprove", LIBRARY, env={"XDG_CACHE_HOME": str(write("file", "") / "cache")})


def test_z3_is_found_where_its_windows_wheel_puts_it(write, tmp_path, monkeypatch):
    program = write("data/bin/z3", "#!/bin/sh\necho 5.5")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("sysconfig.get_path", lambda name, scheme=None: str(tmp_path / name))
    monkeypatch.setattr(catalogue, "_WHEEL_FOLDERS", catalogue._wheel_folders())
    assert catalogue.resolve("z3")[0].command[0] == str(program)
