"""TextWorld: compiling its games, playing them, and finding their walkthroughs."""

from kgcache.games.textworld.game import Game, game_files, load_games

__all__ = ["Game", "game_files", "load_games"]
