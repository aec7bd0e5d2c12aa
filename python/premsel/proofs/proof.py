"""A proof, as steps and as TSTP text. `docs/knowledge-bases.md` says how to read one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from premsel import _core


@dataclass(frozen=True)
class ProofStep:
    """A formula, and where it comes from.

    `status` is `given` for the problem's own, `definition` for one that only defines its `new_symbols`,
    `thm` for one that follows from its `parents`, `cth` for their negation, and `esa` for one that has a
    model if they have. For a given step, `rule` is its file.
    """

    name: str
    dialect: str
    role: str
    formula: str
    status: Literal["given", "definition", "thm", "cth", "esa"]
    rule: str
    parents: list[str] = field(default_factory=list)
    new_symbols: list[str] = field(default_factory=list)
    # For an instance: each variable of its clause, with its value if it has one.
    bindings: list[tuple[str, str | None]] = field(default_factory=list)
    # For a lowering step: the encodings that it was made with.
    options: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return _core.format_step(self)


@dataclass(frozen=True)
class PremiseUse:
    """The formula `name` of the problem, and the `terms` for its variables in one use of it."""

    name: str
    terms: dict[str, str]

    def __str__(self) -> str:
        terms = ", ".join(f"{variable} = {term}" for variable, term in self.terms.items())
        return f"{self.name} with {terms}" if terms else self.name


@dataclass(frozen=True)
class Proof:
    """`text` is a TSTP derivation, and `uses` the short view of it.

    `declarations` and `steps` are the parts of `text`. A prover's own proof has neither.
    """

    text: str = field(repr=False)
    uses: list[PremiseUse]
    declarations: str = field(default="", repr=False)
    steps: list[ProofStep] = field(default_factory=list, repr=False)

    @classmethod
    def from_core(cls, proof: _core.Proof) -> Self:
        declarations, steps = proof.print_declarations(), [ProofStep(**step) for step in proof.print_steps()]
        uses = [PremiseUse(name, dict(terms)) for name, terms in proof.print_uses()]
        return cls(format_steps(declarations, steps), uses, declarations, steps)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        steps = [
            ProofStep(**step | {"bindings": list(map(tuple, step["bindings"]))}) for step in fields["steps"]
        ]
        uses = [PremiseUse(**use) for use in fields["uses"]]
        return cls(fields["text"], uses, fields["declarations"], steps)


def format_steps(declarations: str, steps: Sequence[ProofStep]) -> str:
    return declarations + "".join(f"{step}\n" for step in steps)


def format_answer(tuples: Sequence[Sequence[str]]) -> str:
    """The SZS line that says that one of `tuples` is an answer."""
    disjunction = "|".join(f"[{','.join(values)}]" for values in tuples)
    return f"% SZS answers Tuple [{f'({disjunction})' if len(tuples) > 1 else disjunction}|_]"
