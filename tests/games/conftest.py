from tests.games.samples import small_games  # noqa: F401
