"""What a class is worth before any list is seen."""


def breadth(id: str) -> int:
    return 100


def is_vague(id: str) -> bool:
    return id in (
        "wn:entity.n.01",
        "wn:physical_entity.n.01",
        "wn:object.n.01",
        "wn:whole.n.02",
        "wn:abstraction.n.06",
    )
