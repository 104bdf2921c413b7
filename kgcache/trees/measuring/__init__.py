"""Measuring trees: what each layer is worth, how well it agrees with people, and how two trees differ."""
