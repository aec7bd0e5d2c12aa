"""Writes an experiment's results as JSON, CSV and one self-contained page. Users' names stay text."""

import base64
import csv
import io
import itertools
import json
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import ScalarFormatter

from premsel import _core
from premsel.experiments.tabulating import Record, tabulate


class Chart(NamedTuple):
    table: str
    title: str
    x: str
    y: str
    x_label: str
    y_label: str
    x_base: int | None = None
    y_base: int | None = None


_CHARTS = (
    Chart(
        "coverage",
        "Coverage against the number of premises",
        "premises",
        "cover",
        "premises",
        "share of needed premises",
        2,
    ),
    Chart(
        "growth",
        "Quality as the library grows",
        "facts",
        "cover100",
        "facts in the library",
        "mean cover100 so far",
    ),
    Chart("slices", "Proofs against slice size", "premises", "proved", "premises", "theorems proved", 2),
    Chart(
        "histogram",
        "Feature histogram",
        "facts",
        "features",
        "facts that have the feature",
        "features",
        10,
        10,
    ),
)
_LONGEST_LABEL = 48
# Hollow ones, so that points of several series show through each other.
_MARKERS = "os^vD<>ph*"


def _series(chart: Chart, rows: list[Record]) -> dict[tuple[tuple[float, ...], ...], list[str]]:
    """Methods with the very same points would hide each other, so they share a series."""
    series: dict[tuple[tuple[float, ...], ...], list[str]] = {}
    for method, group in itertools.groupby(rows, key=lambda row: str(row["method"])):
        points = tuple(zip(*((row[chart.x], row[chart.y]) for row in group), strict=True))
        series.setdefault(points, []).append(method)
    return series


def _draw(chart: Chart, rows: list[Record], methods: list[str]) -> str:
    """An SVG image as a data address, so nothing in it is markup of the page."""
    # A `$` in a name must not start a formula, and missing glyphs are the browser's to supply.
    with (
        matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "premsel"}),
        warnings.catch_warnings(action="ignore"),
    ):
        figure = Figure(figsize=(9, 4.2), layout="constrained")
        axes = figure.subplots()
        lines: list[Line2D] = []
        labels = []
        for (xs, ys), names in _series(chart, rows).items():
            number = methods.index(names[0])
            style = (
                _MARKERS[len(lines) % len(_MARKERS)]
                if chart.y_base
                else ("-", "--", ":", "-.")[number // 10 % 4] + ("o" if len(xs) < 20 else "")
            )
            lines += axes.plot(
                xs,
                ys,
                style,
                color=f"C{number % 10}",
                markersize=3.5,
                fillstyle="none" if chart.y_base else "full",
            )
            labels.append("\n".join("".join(filter(str.isprintable, it))[:_LONGEST_LABEL] for it in names))
        for scale, axis, base in (
            (axes.set_xscale, axes.xaxis, chart.x_base),
            (axes.set_yscale, axes.yaxis, chart.y_base),
        ):
            if base:
                scale("log", base=base)
                axis.set_major_formatter(ScalarFormatter())
                axis.set_minor_formatter(lambda *_: "")
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(lines, labels, loc="outside right upper", frameon=False, fontsize="small")
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _csv(rows: list[Record]) -> bytes:
    def cell(value: object) -> object:
        """A spreadsheet takes text that starts like this for a formula."""
        return (
            f"'{value}"
            if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
            else value
        )

    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows({key: cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode()


def _shown(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) <= 1 else f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else value


def _page(results: Record) -> str:
    methods = list(dict.fromkeys(run["method"] for run in results["runs"]))
    sections = []
    for corpus in results["data"]:
        tables = {
            name: [
                {key: value for key, value in row.items() if key != "corpus"}
                for row in rows
                if row["corpus"] == corpus
            ]
            for name, rows in results["tables"].items()
        }
        charts = {
            it.table: (it.title, _draw(it, tables[it.table], methods)) for it in _CHARTS if tables[it.table]
        }
        sections.append({"corpus": corpus, "tables": tables, "charts": charts})
    provings = [run["proving"] for run in results["runs"] if run["proving"]]
    environment = jinja2.Environment(loader=jinja2.PackageLoader("premsel", "data"), autoescape=True)
    environment.filters["shown"] = _shown
    return environment.get_template("report.html").render(
        results=results,
        sections=sections,
        provers={name: version for it in provings for name, version in it["provers"].items()},
        errors=sorted({message for it in provings for message in it["error_messages"]})[:20],
    )


def write(results: Record, folder: Path) -> Record:
    """Returns the results with their tables."""
    results = results | {"tables": tabulate(results)}
    _core.write_atomically(folder / "results.json", json.dumps(results).encode())
    for name, rows in results["tables"].items():
        _core.write_atomically(folder / f"{name}.csv", _csv(rows) if rows else b"")
    _core.write_atomically(folder / "report.html", _page(results).encode())
    return results
