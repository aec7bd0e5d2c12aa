"""A look inside one tree of a forest."""

from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

_NAMES_IN_A_LEAF = 8
_LONGEST_LABEL = 80


class Node(NamedTuple):
    """A branch has a feature. A leaf has facts, each with its number of copies."""

    depth: int
    feature: str | None
    facts: list[tuple[str, int]]


def _label(lines: list[str]) -> str:
    shortened = (line if len(line) <= _LONGEST_LABEL else line[:_LONGEST_LABEL] + "..." for line in lines)
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in shortened)
    return '"' + "\\n".join(escaped) + '"'


@dataclass(frozen=True)
class Tree:
    """The nodes in preorder. The child without a branch's feature comes first."""

    nodes: list[Node]

    def statistics(self) -> dict[str, float]:
        leaves = [node for node in self.nodes if node.feature is None]
        sizes = [sum(copies for _, copies in leaf.facts) for leaf in leaves]
        return {
            "samples": sum(sizes),
            "leaves": len(leaves),
            "depth": max(leaf.depth for leaf in leaves),
            "mean_depth": fmean(leaf.depth for leaf in leaves),
            "smallest_leaf": min(sizes),
            "median_leaf": median(sizes),
            "largest_leaf": max(sizes),
        }

    def graphviz(self, depth: int | None = None) -> str:
        """The tree in the DOT language, down to `depth`."""
        lines = ["digraph tree {"]
        ancestors: list[int] = []
        for number, node in enumerate(self.nodes):
            if depth is not None and node.depth > depth:
                continue
            if node.feature is None:
                names = [name if copies == 1 else f"{name} ({copies} times)" for name, copies in node.facts]
                if len(names) > _NAMES_IN_A_LEAF:
                    names[_NAMES_IN_A_LEAF - 1 :] = [f"and {len(names) - _NAMES_IN_A_LEAF + 1} more"]
                lines.append(f"  n{number} [shape=box, label={_label(names)}];")
            else:
                style = ", style=dashed" if node.depth == depth else ""
                lines.append(f"  n{number} [label={_label([node.feature])}{style}];")
            ancestors[node.depth :] = [number]
            if node.depth > 0:
                parent = ancestors[-2]
                lines.append(f"  n{parent} -> n{number} [label={'no' if parent == number - 1 else 'yes'}];")
        return "\n".join([*lines, "}\n"])
