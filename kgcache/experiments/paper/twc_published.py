"""What has been published for the TextWorld Commonsense games."""

_COLUMNS = ("reward, valid", "reward, test", "steps, valid", "steps, test")
# Höpner et al. (2022): the mean (standard deviation) of 10 seeds.
_ROWS = {
    "Base": ("0.91 (0.04)", "0.85 (0.05)", "25.98 (3.14)", "29.36 (3.42)"),
    "Base-H": ("0.83 (0.06)", "0.75 (0.14)", "30.59 (5.39)", "33.92 (6.08)"),
    "Base-L": ("0.90 (0.04)", "0.86 (0.06)", "24.83 (2.31)", "28.71 (3.46)"),
    "M-R": ("0.96 (0.03)", "0.96 (0.02)", "21.26 (2.65)", "20.00 (1.57)"),
    "M-S": ("0.97 (0.02)", "0.96 (0.02)", "20.95 (1.38)", "19.55 (1.69)"),
    "W-R": ("0.93 (0.02)", "0.94 (0.02)", "23.25 (1.46)", "24.04 (1.75)"),
    "W-S": ("0.88 (0.10)", "0.87 (0.17)", "25.69 (4.78)", "26.21 (6.81)"),
}
_OTHERS = "Published for other agents, on a split that their sources do not name:"

PUBLISHED = {("classes", row): dict(zip(_COLUMNS, figures, strict=True)) for row, figures in _ROWS.items()}
FINDINGS = {
    "classes": "The paper: sum and residual reach Base's training reward up to 100 games sooner. "
    "Its figures are means over 10 seeds, with standard deviations in brackets.",
    "easy": f"{_OTHERS} text only 0.86, with ConceptNet 0.93, GPT-4 1.00.",
    "medium": f"{_OTHERS} text only 0.74, with ConceptNet 0.87, GPT-4 1.00.",
    "hard": f"{_OTHERS} text only 0.54, with ConceptNet 0.45, GPT-4 0.70.",
    "generated": "Trained on generated games without the test objects, and played on the standard games.",
}
