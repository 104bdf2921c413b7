"""What a class is worth before any list is seen."""


def breadth(id: str) -> int:
    return 100
