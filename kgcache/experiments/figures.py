"""Draw learning curves with their spread over seeds."""

import io

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from kgcache.experiments.summary import Results


@rc_context({"text.parse_math": False})  # A $ in a user's name is not a formula.
def draw_curves(results: Results, x_label: str) -> bytes:
    """A PNG with a panel for each measure. Each method has a line, and a band of one standard deviation."""
    measures = list(
        dict.fromkeys(name for seeds in results.values() for it in seeds.values() for name in it.curves)
    )
    columns, rows = min(2, len(measures)), (len(measures) + 1) // 2
    figure = Figure(figsize=(4 * columns + 1.6, 2.8 * max(1, rows)), layout="constrained")
    lines = {}
    for panel, measure in enumerate(measures, 1):
        axes = figure.add_subplot(rows, columns, panel, xlabel=x_label, ylabel=measure)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
        axes.locator_params("x", nbins=5)
        for index, (method, seeds) in enumerate(results.items()):
            curves = [result.curves[measure] for result in seeds.values() if measure in result.curves]
            if not curves:
                continue
            x, y = curves[0].x, np.array([curve.y for curve in curves])
            mean, deviation = y.mean(axis=0), y.std(axis=0, ddof=min(1, len(y) - 1))
            # Lines often lie on top of each other, and dashes let both show.
            colour, dashes = colormaps["tab10"](index % 10), ("-", "--", "-.")[index % 3]
            (lines[method],) = axes.plot(
                x, mean, dashes, color=colour, linewidth=1.4, marker="." * (len(x) < 10)
            )
            axes.fill_between(x, mean - deviation, mean + deviation, color=colour, alpha=0.12, linewidth=0)
    figure.legend(list(lines.values()), list(lines), loc="outside right center", frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, metadata={"Software": None})
    return image.getvalue()
