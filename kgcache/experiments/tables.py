"""A summary as tables of plain text, and those tables in Markdown and LaTeX."""

import re
from collections.abc import Iterable, Mapping, Sequence

from kgcache.experiments.intervals import Estimate
from kgcache.experiments.summary import Summary

Table = Sequence[Sequence[str]]
"""The header, and then the rows."""

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After a line break, [ and * would be read as arguments of \\.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "−": "$-$",
    }
)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")


def means_table(summary: Summary, published: Mapping[str, Mapping[str, str]]) -> Table:
    """A row for each method. Where the paper has a figure for a metric, it stands beside ours."""
    columns = [["method", *summary.means], ["seeds"]]
    columns[1] += [str(max(it.seeds for it in row.values())) for row in summary.means.values()]
    for metric in summary.metrics:
        digits = _digits(summary, metric)
        columns.append([metric, *(_cell(row.get(metric), digits) for row in summary.means.values())])
        theirs = [published.get(method, {}).get(metric, "") for method in summary.means]
        if any(theirs):
            columns.append(["paper", *theirs])
    return list(zip(*columns, strict=True))


def differences_table(summary: Summary) -> Table:
    rows = [("comparison", "measure", "difference", "p", "verdict")]
    for it in summary.differences:
        p = "" if it.adjusted_p is None else "<0.001" if it.adjusted_p < 0.001 else f"{it.adjusted_p:.3f}"
        difference = _cell(it.estimate, _digits(summary, it.metric), sign="+")
        rows.append((f"{it.method} − {it.other}", it.metric, difference, p, it.verdict))
    return rows


def markdown(table: Table) -> str:
    header, *rows = ([markdown_text(cell) for cell in row] for row in table)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def markdown_text(text: str) -> str:
    r"""Escape whatever Markdown would take for markup.

    >>> print(markdown_text("a|b <i>"))
    a\|b \<i\>
    """
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def latex(table: Table, caption: str) -> str:
    """A `table` environment that needs no package."""
    header, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in table)
    columns = "l" + "c" * (len(table[0]) - 1)
    lines: Iterable[str] = (
        *(r"\begin{table}", r"\centering", rf"\caption{{{_latex_text(caption)}}}"),
        *(rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"),
        *(r"\end{tabular}", r"\end{table}"),
    )
    return "\n".join(lines)


def one_line(text: str) -> str:
    """Replace line breaks and control characters, which would end a row or drive a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _latex_text(text: str) -> str:
    return one_line(text).translate(_LATEX)


def _digits(summary: Summary, metric: str) -> int:
    largest = max(abs(row[metric].mean) for row in summary.means.values() if metric in row)
    return 3 if largest <= 1 else 2 if largest < 100 else 0


def _cell(value: Estimate | None, digits: int, sign: str = "") -> str:
    if value is None:
        return ""
    mean = f"{value.mean:{sign}z.{digits}f}".replace("-", "−")
    return mean if value.margin is None else f"{mean} ± {value.margin:.{digits}f}"
