"""The ways that one problem can be written for one prover. Each proves theorems that the others miss."""

from enum import StrEnum


class Encoding(StrEnum):
    """With none of these, a prover gets all the logic that it reads, and whatever keeps it complete."""

    # Polymorphism becomes guards, which keep every instance, and not a few likely instances.
    GUARDS = "guards"
    # Polymorphism becomes instances even for a prover that reads it.
    INSTANCES = "instances"
    # Each polymorphic premise gets two instances at most, so a slice can be longer.
    SPARING = "sparing"
    # Lambdas become new symbols even for a prover that reads them.
    LIFTED = "lifted"
    # Lambdas stay. A schedule leaves the attempt out if its prover does not read them.
    NATIVE = "native"
    # No axioms say that there are two truth values, or when functions are equal.
    LIGHT = "light"
    # Induction principles are applied to the goal.
    INDUCTION = "induction"
    # cvc5 gets clauses, as Z3 does.
    CLAUSES = "clauses"
    # The rest are for clauses. Definitions are unfolded at no cost.
    EAGER = "eager"
    # A clause is triggered by all its conditions, by its conclusion, or by any whole atom.
    FORWARD = "forward"
    BACKWARD = "backward"
    LARGEST = "largest"


# A proof that was found with one of these is seldom found again without it.
NEEDED = frozenset([Encoding.INDUCTION, Encoding.GUARDS])
# The kind of logic without which an encoding changes nothing.
CONCERNS = {
    Encoding.GUARDS: "polymorphism",
    Encoding.INSTANCES: "polymorphism",
    Encoding.SPARING: "polymorphism",
    Encoding.INDUCTION: "higher_order",
    Encoding.LIFTED: "higher_order",
    Encoding.NATIVE: "higher_order",
    Encoding.LIGHT: "higher_order",
}


def target(reads: frozenset[str], encoding: frozenset[Encoding]) -> dict[str, object]:
    """The core's settings for a prover that `reads` some kinds of logic."""
    triggers = encoding & {Encoding.FORWARD, Encoding.BACKWARD, Encoding.LARGEST}
    return {
        "types": bool(reads),
        "arithmetic": "arithmetic" in reads,
        "polymorphism": "polymorphism" in reads and Encoding.INSTANCES not in encoding,
        "higher_order": "higher_order" in reads and Encoding.LIFTED not in encoding,
        "prefers_guards": Encoding.GUARDS in encoding,
        "is_light": Encoding.LIGHT in encoding,
        "is_sparing": Encoding.SPARING in encoding,
        "prefers_clauses": Encoding.CLAUSES in encoding,
        "tries_induction": Encoding.INDUCTION in encoding,
        "is_eager": Encoding.EAGER in encoding,
        "triggers": min(triggers, default="smallest"),
    }
