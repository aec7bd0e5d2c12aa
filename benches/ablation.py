"""What each group of boost's signals is worth. It fits on the first 85% of each `train` list, and
measures on the rest."""

import statistics
from fnmatch import fnmatch

import premsel
from harness import LIBRARIES, SCRATCH, row
from premsel.lessons import even_sample
from premsel.runs.reproving import theorems_of
from premsel.training import SIGNALS

GROUPS = {
    "nothing": "",
    "votes of similar theorems": "votes_* voters* best_voter user_share",
    "age and use": "lately_* distance* uses use_rate uses_per_* users_with_other user_proof_length"
    " proofs_since_use *popularity last_users_* later_shared_holders",
    "matching and polarity": "term_share positive_share negative_share atom_share conclusion_share"
    " rarest_matching_atom matches_conclusion uses_condition conclusion_overlap same_polarity two_way_share",
    "definitions and SInE's tolerance": "introduces_* *newest_symbol* place_after_symbol trigger_tolerance",
    "the second pass": " ".join(SIGNALS[SIGNALS.index("used_with_seeds") :]),
}


def main() -> None:
    corpora = [premsel.Corpus.load(it) for it in LIBRARIES]
    lists = [theorems_of(corpus, folder / "train") for corpus, folder in zip(corpora, LIBRARIES, strict=True)]
    fitted = [name for names in lists for name in names[: len(names) * 85 // 100]]
    held_out = [even_sample(names[len(names) * 85 // 100 :], 1000) for names in lists]
    row("without", *(it.name for it in LIBRARIES), "mean cover32", "mean cover100 with no proofs")
    for group, patterns in GROUPS.items():
        without = [it for it in SIGNALS if any(fnmatch(it, pattern) for pattern in patterns.split())]
        premsel.train(
            corpora, SCRATCH / "weights", only=fitted, theorems=600, from_scratch=True, without=without
        )
        selector = premsel.selectors.boost(weights=SCRATCH / "weights")
        results = [
            premsel.evaluate(corpus, selector=selector, only=only, n=100)
            for corpus, only in zip(corpora, held_out, strict=True)
        ]
        unproved = (
            premsel.evaluate(corpus, selector=selector, only=only[::2], n=100, history="order").cover(100)
            for corpus, only in zip(corpora, held_out, strict=True)
        )
        means = statistics.fmean(it.cover(32) for it in results), statistics.fmean(unproved)
        row(group, *(it.cover(100) for it in results), *means)


if __name__ == "__main__":
    main()
