"""TextWorld: a quick simulator of its games, the stock engine, and the games that we generate."""

from kgcache.games.textworld.game import Game, game_files, load_games

__all__ = ["Game", "game_files", "load_games"]
