"""Refine a tree from played episodes. The rewarded commands say what each object's class should predict."""

from collections.abc import Iterable

from kgcache.policy.transcripts import Transcript
from kgcache.text.abstractor import Abstractor
from kgcache.text.actions import object_and_action
from kgcache.trees.editing.refinement import Refinement, refine


def refine_by_reward(abstractor: Abstractor, transcripts: Iterable[Transcript]) -> Refinement:
    rewarded = {move.command for transcript in transcripts for move in transcript.moves if move.reward > 0}
    samples = (object_and_action(abstractor, command) for command in sorted(rewarded))
    return refine(abstractor.tree, filter(None, samples))
