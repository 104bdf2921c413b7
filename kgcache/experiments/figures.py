"""Learning curves with their spread over seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from kgcache.experiments.experiment import Result
from kgcache.store.atomic import atomic_write


def draw_curves(results: Mapping[str, Sequence[Result]], x_label: str, path: Path) -> None:
    """Draw a panel for each measure, with a line and a band for each method."""
    measures = list(dict.fromkeys(name for seeds in results.values() for name in seeds[0].curves))
    columns, rows = min(2, len(measures)), (len(measures) + 1) // 2
    figure = Figure(figsize=(4 * columns + 1.6, 2.8 * rows), layout="constrained")
    lines = {}
    for panel, measure in enumerate(measures, 1):
        axes = figure.add_subplot(rows, columns, panel, xlabel=x_label, ylabel=measure)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
        axes.locator_params("x", nbins=5)
        for index, (method, seeds) in enumerate(results.items()):
            curves = [seed.curves[measure] for seed in seeds if measure in seed.curves]
            if not curves:
                continue
            x, y = curves[0].x, np.array([curve.y for curve in curves])
            mean, deviation = y.mean(axis=0), y.std(axis=0, ddof=min(1, len(y) - 1))
            # Lines often lie on top of each other, and dashes let both show.
            colour, dashes = colormaps["tab10"](index % 10), ("-", "--", "-.")[index % 3]
            (lines[method],) = axes.plot(x, mean, dashes, color=colour, linewidth=1.4)
            axes.fill_between(x, mean - deviation, mean + deviation, color=colour, alpha=0.12, linewidth=0)
    figure.legend(list(lines.values()), list(lines), loc="outside right center", frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=100, metadata={"Software": None})
