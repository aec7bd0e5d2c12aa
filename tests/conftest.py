import os
import random
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import hypothesis
import premsel
import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
LIBRARY = EXAMPLES / "library"
SHARED = Path(os.environ.get("PREMSEL_DATA", ROOT.parent / "shared")).absolute()
SELECTORS = ["boost", "knn", "bayes", "forest:trees=4,frequency=3", "sine", "mepo", "knn+bayes"]

os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


PROVERS = [
    pytest.param(name, marks=needs(program))
    for name, program in [
        ("e", "eprover"),
        ("z3", "z3"),
        # It is bundled, and run by Python.
        ("cvc5", sys.executable),
        ("spass", "SPASS"),
        ("vampire", "vampire"),
    ]
]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("TPTP", raising=False)


@pytest.fixture
def shared(request):
    if not SHARED.is_dir():
        pytest.skip(f"real-data test {request.node.originalname}: set PREMSEL_DATA to run it")
    return SHARED


@pytest.fixture
def mptp(shared):
    return shared / "corpora" / "mptp2078"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def command(*arguments):
    return [sys.executable, "-m", "premsel", *map(str, arguments)]


def run(*arguments, status=0, stdin=None, env=None):
    """Runs the command, and checks its exit code and that it shows no traceback."""
    done = subprocess.run(
        command(*arguments),
        input=stdin,
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        timeout=120,
    )
    assert "Traceback" not in done.stderr and "panicked" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def refusal(*arguments, **settings):
    return run(*arguments, status=2, **settings).stderr


def random_facts(seed, count=60):
    """Facts with given features of very uneven frequency, and proofs from older facts."""
    chance, facts = random.Random(seed), []
    for number in range(count):
        features = {f"f{int(chance.paretovariate(0.5)) % 40}" for _ in range(chance.randint(0, 7))}
        proofs = [
            {f"t{chance.randrange(number)}" for _ in range(chance.randint(1, 5))}
            for _ in range(chance.choice([0, 1, 1, 2]) if number else 0)
        ]
        facts.append(
            premsel.Fact(f"t{number}", features=sorted(features), proofs=[sorted(proof) for proof in proofs])
        )
    return facts


def large_problem(corpus, theorem):
    """A theorem as the conjecture, after all older facts."""
    lines = (corpus / "statements.p").read_text().splitlines()
    place = next(number for number, line in enumerate(lines) if line.startswith(f"fof({theorem},"))
    return "\n".join([*lines[:place], lines[place].replace("axiom", "conjecture", 1)]) + "\n"
