"""Class trees: building, collapsing, comparing and scoring them."""
