import csv
import json

import premsel
import pytest
from conftest import EXAMPLES, LIBRARY, refusal, run
from premsel.experiments import config
from premsel.experiments.tabulating import paired_interval

CORPUS = f"[[corpus]]\npath = '{LIBRARY}'\n"


def test_a_run_writes_the_same_data_three_ways_and_resumes(tmp_path):
    first = premsel.run_experiment(EXAMPLES / "experiment.toml", tmp_path)
    methods = ["knn", "boost", "forest trees=4", "forest trees=24"]
    assert [row["method"] for row in first["tables"]["ranking"]] == methods
    assert (
        first["tables"]["ranking"][0]["cover16"]
        == premsel.evaluate(LIBRARY, selector="knn").summary()["cover16"]
    )
    with (tmp_path / "proofs.csv").open() as file:
        assert [int(row["proved"]) for row in csv.DictReader(file)] == [
            row["proved"] for row in first["tables"]["proofs"]
        ]
    page = (tmp_path / "report.html").read_text()
    assert page.count("data:image/svg") == 4 and "http" not in page.replace("http-equiv", "")
    assert first["runs"][0]["proving"]["provers"]["z3"] and len(first["data"]["library"]["deps"]) == 64

    run("run", EXAMPLES / "experiment.toml", "-o", tmp_path)
    second = json.loads((tmp_path / "results.json").read_text())
    assert second["tables"] == first["tables"] and not any(
        it["proving"]["summary"]["new_attempts"] for it in second["runs"]
    )


def test_changed_data_is_ranked_again(write, tmp_path):
    path = write("e.toml", CORPUS + "deps = 'own'\n[[method]]\nselector = 'knn'")
    for count, deps in enumerate(
        ["subset_refl:subset_def", "subset_refl:subset_def\nsubset_trans:subset_def"], 1
    ):
        write("own", deps)
        assert premsel.run_experiment(path, tmp_path / "out")["tables"]["ranking"][0]["theorems"] == count


def test_names_stay_text(write, tmp_path):
    name = "=1+1 <script>alert(1)</script> $\\\\bad$"
    path = write(
        "e.toml", f'title = "{name}"\n{CORPUS}name = "{name}"\n[[method]]\nname = "{name}"\nselector = "knn"'
    )
    premsel.run_experiment(path, tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page and "<script" not in page
    assert (tmp_path / "out" / "ranking.csv").read_text().splitlines()[1].startswith("'=1+1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CORPUS + "[[method]]\nselecter = 'knn'",
            "in [[method]] 1: unknown key `selecter`; did you mean `selector`?",
        ),
        (CORPUS + "[[method]]\nselector = 'forest'\noptions = {tres = [1, 2]}", "did you mean `trees`?"),
        (CORPUS + "[[method]]\nfeatures = 'sym,mta'", "no feature family `mta`"),
        (CORPUS + "[[method]]\n[prove]\nslice = [1]", "did you mean `slices`?"),
        (CORPUS + "[[method]]\n[prove]\nprovers = ['z4']", "no prover `z4`"),
        (CORPUS + "[[method]]\nselector = 'human'", "needs a [prove] table"),
        (CORPUS + "[[method]]\n[[method]]", "two entries are called `boost`"),
        (CORPUS + "every = 0\n[[method]]", "`every` cannot be 0"),
        (CORPUS, "`method` is missing"),
        ("[[corpus]]\npath = 'mptp2078'\n[[method]]", "premsel data fetch mptp2078"),
        ("n = \n", "line 1"),
    ],
)
def test_a_bad_config_is_refused_before_any_work(write, tmp_path, text, message):
    assert message in refusal("run", write("e.toml", text), "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_dry_run_bounds_the_cpu_hours(write, tmp_path):
    path = write("e.toml", CORPUS + "[[method]]\nselector = ['knn', 'all']\n[prove]\ntime_limit = 200")
    assert premsel.run_experiment(path, tmp_path / "out", dry_run=True)["cpu_hours"] == 3
    assert not (tmp_path / "out").exists()


def test_the_shipped_configs_are_valid(write):
    names = [it.stem for it in config.SHIPPED.glob("*.toml")]
    data = write("data/mptp2078/prove-sample", "").parent.parent
    if "e" not in [it.name for it in premsel.installed_provers()]:
        pytest.skip("eprover is not installed")
    assert len(names) == 8 and all(config.load(name, data).methods for name in names)
    assert len(config.load("forest-table2", data).methods) == 20


def test_noise_is_not_read_as_a_gain():
    assert paired_interval([1] * 12 + [0] * 88, [0] * 12 + [1] * 9 + [0] * 79)[1] < 0
    assert paired_interval([1] * 12 + [0] * 88, [0] * 100)[1] > 0
