import json
import subprocess
import sys

from conftest import EXAMPLES, LIBRARY, run
from premsel import Library


def exchange(*requests, arguments=("--corpus", LIBRARY)):
    lines = "".join(f"{it if isinstance(it, str) else json.dumps(it)}\r\n\n" for it in requests)
    return [json.loads(line) for line in run("serve", *arguments, stdin=lines).stdout.splitlines()]


def test_a_session(tmp_path):
    goal = "![A]: big(power(A))"
    replies = exchange(
        {"op": "checkpoint", "id": "first"},
        {"op": "add", "name": "new", "statement": goal, "premises": ["power_def"]},
        {"op": "add_proof", "name": "new", "premises": ["power_self"]},
        {"op": "extend", "tptp": "fof(more, axiom, q)."},
        {"op": "save", "path": str(tmp_path / "saved")},
        {"op": "rank", "goal": goal, "n": 5, "ban": ["new"], "visible": None},
        {"op": "explain", "goal": goal, "premise": "power_self"},
        {"op": "rollback", "checkpoint": 1},
        {"op": "info"},
    )
    assert all(reply["ok"] for reply in replies) and replies[0] == {
        "id": "first",
        "ok": True,
        "checkpoint": 1,
    }
    expected = Library.load(tmp_path / "saved").rank(goal, 5, ban=["new"])
    assert (replies[5]["premises"], replies[5]["scores"]) == (expected.names, expected.scores.tolist())
    assert replies[6]["used_by"][0][0] == "new" and replies[8]["facts"] == 44


def test_a_bad_request_gets_an_error_and_the_server_goes_on():
    bad = {
        "{": "not JSON",
        "[1]": "JSON object",
        "[" * 100_000: "nested too deeply",
        '{"op": "rnak"}': "did you mean `rank`",
        '{"op": []}': "missing or unknown",
        '{"op": "rank"}': "give `goal`",
        '{"op": "rank", "gaol": "p"}': "did you mean `goal`",
        '{"op": "rank", "goal": "p("}': "cut off",
        '{"op": "rank", "goal": "\\ud800"}': "surrogate",
        '{"op": "rank", "goal": "p", "n": -1}': "cannot be -1",
        '{"op": "rank", "goal": "p", "n": "3"}': "valid integer",
        '{"op": "rank", "features": {"f": NaN}}': "NaN",
        '{"op": "rollback", "checkpoint": 99999999999999999999999}': "never made",
        '{"op": "save", "path": "/"}': "cannot write",
    }
    *errors, last = exchange(*bad, {"op": "rank", "features": ["f"]}, arguments=())
    for reply, message in zip(errors, bad.values(), strict=True):
        assert not reply["ok"] and message in reply["error"]
    assert last == {"ok": True, "premises": [], "scores": []}


def test_the_example_client():
    assert subprocess.check_output([sys.executable, EXAMPLES / "client.py"], text=True) == "['plus_comm']\n"
