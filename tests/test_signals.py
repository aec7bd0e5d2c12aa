"""The signals of `boost` against a plain twin, which works each out from its definition.

Features are given as text here, so all are symbols. The signals of terms, polarity and names have no twin.
"""

import json
import math
import random

import premsel
import pytest
from premsel import _core, selectors
from premsel.training import SIGNALS, WIDTHS

# With so few facts, a row's `distance` tells which fact it describes.
FACTS = 14


def code(value):
    """Eight even steps to each doubling, from 2^-14 on."""
    if value <= 0:
        return 0
    mantissa, exponent = math.frexp(value)
    return min(255, max(0, 8 * (exponent + 13) + round(16 * mantissa - 8)))


class Twin:
    def __init__(self, facts, goal):
        self.facts, self.features = facts, [set(fact.features) for fact in facts]
        self.goal = {feature for feature in goal if self.holders(feature)}
        self.proofs = [
            (place, {int(it[1:]) for it in fact.proofs[0]}) for place, fact in enumerate(facts) if fact.proofs
        ]

    def holders(self, feature):
        return [place for place, features in enumerate(self.features) if feature in features]

    def idf(self, feature):
        """The logarithm of the holders is rounded down to a sixteenth."""
        return math.log(len(self.facts) + 1) - math.floor(16 * math.log(len(self.holders(feature)))) / 16

    def mass(self, features, power=1):
        return sum(self.idf(feature) ** power for feature in features)

    def cosine(self, place):
        own = self.features[place]
        return self.mass(own & self.goal, 2) / math.sqrt(self.mass(own, 2) * self.mass(self.goal, 2))

    def votes(self, premise, weight):
        voters = [(theorem, used) for theorem, used in self.proofs if self.cosine(theorem)]
        cast = sum(weight(theorem) for theorem, used in voters if premise in used)
        return cast and cast / sum(weight(theorem) for theorem, _ in voters)

    def chance_with(self, feature, premise):
        proofs = [used for theorem, used in self.proofs if feature in self.features[theorem]]
        return sum(premise in used for used in proofs) / (len(proofs) + 1)

    def signals(self, premise):
        own, distance = self.features[premise], len(self.facts) - premise
        shared, others = own & self.goal, own - self.goal
        uses = [number for number, (_, used) in enumerate(self.proofs) if premise in used]
        users = [self.proofs[number][0] for number in uses]
        rarest_shared, rarest_other = (max(map(self.idf, it), default=0) for it in (shared, others))
        chances = {feature: self.chance_with(feature, premise) for feature in self.goal}
        return {
            "goal_features": len(self.goal),
            "features": len(own),
            "symbols": len(own),
            "other_symbols": len(others),
            "cosine": self.cosine(premise),
            "rare_overlap": self.mass(shared, 6) / self.mass(self.goal, 6),
            "goal_share": self.mass(shared) / self.mass(self.goal),
            "feature_share": self.mass(shared) / self.mass(own),
            "rarest_shared": rarest_shared,
            "rarest_other_symbol": rarest_other,
            "trigger_tolerance": math.exp(rarest_other - rarest_shared),
            "uses": len(uses),
            "use_rate": len(uses) / distance,
            "popularity": len(uses) / (len(self.proofs) + 1),
            "proofs_since_use": len(self.proofs) - uses[-1] if uses else 0,
            "distance_to_user": users[-1] - premise if uses else 0,
            "proof_length": len(dict(self.proofs).get(premise, ())),
            "lately_fast": sum(0.75 ** (len(self.proofs) - 1 - number) for number in uses),
            "lately_slow": sum(0.98 ** (len(self.proofs) - 1 - number) for number in uses),
            "voters": sum(self.cosine(user) > 0 for user in users),
            "best_voter": max(map(self.cosine, users), default=0),
            "votes_cosine2": self.votes(premise, lambda it: self.cosine(it) ** 2),
            "votes_cosine6": self.votes(premise, lambda it: self.cosine(it) ** 6),
            "votes_rare": self.votes(premise, lambda it: self.mass(self.features[it] & self.goal, 6)),
            "votes_near": self.votes(
                premise, lambda it: self.cosine(it) ** 2 / math.sqrt(len(self.facts) - it)
            ),
            "together_most": max(chances.values()),
            "together_mean": sum(it * self.idf(feature) for feature, it in chances.items())
            / self.mass(self.goal),
        }


@pytest.mark.parametrize("seed", range(10))
def test_the_signals_are_what_their_definitions_say(seed):
    chance = random.Random(seed)
    *facts, goal = all_facts = [
        premsel.Fact(
            f"t{place}",
            features=chance.sample("abcdefghij", chance.randint(2, 5)),
            proofs=[[f"t{it}" for it in chance.sample(range(place), 2)]] if place > 2 and place % 5 else [],
        )
        for place in range(FACTS + 1)
    ]
    method = selectors.boost().method()
    features = _core.Features(premsel.Corpus.from_facts(all_facts)._core, method, False)
    walk = _core.Walk(features, method, [goal.name], "proofs")
    # The `together_` signals are worked out only for weights that read one.
    split = {"signal": SIGNALS.index("together_mean"), "threshold": 9, "left": 0, "right": 1}
    weights = _core.Weights(json.dumps([[{"splits": [split], "leaves": [0, 1]}]]))
    [(codes, *_)] = walk.training_rows(weights, 2, True, None)
    rows = {row[SIGNALS.index("distance")]: row for row in codes.reshape(-1, WIDTHS[2]).tolist()}
    twin = Twin(facts, goal.features)
    assert len(rows) == FACTS
    for premise in range(FACTS):
        row, expected = rows[code(FACTS - premise)], twin.signals(premise)
        # A value at the edge of a step may be rounded either way.
        assert [
            name for name, value in expected.items() if abs(row[SIGNALS.index(name)] - code(value)) > 1
        ] == []
