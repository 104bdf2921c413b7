import asyncio
import time
from contextvars import copy_context

from kgcache.pacing import PACER
from kgcache.text.abstractor import Abstractor
from kgcache.trees.default import default_tree
from kgservice import pacing


def test_work_waits_for_the_loop_between_slices(monkeypatch):
    monkeypatch.setattr(pacing, "_SLICE_SECONDS", -1)
    monkeypatch.setattr(pacing, "_PATIENCE_SECONDS", 60)
    events = []

    def work(loop):
        for item in pacing.with_pauses(loop, "abc"):
            events.append(item)
            loop.call_soon_threadsafe(lambda: (time.sleep(0.01), events.append("served")))

    async def serve():
        await asyncio.to_thread(work, asyncio.get_running_loop())

    asyncio.run(serve())
    assert events == ["a", "served", "b", "served", "c", "served"]


def test_work_ends_although_the_loop_never_has_time(monkeypatch):
    monkeypatch.setattr(pacing, "_SLICE_SECONDS", -1)
    loop = asyncio.new_event_loop()
    assert list(pacing.with_pauses(loop, "abc")) == ["a", "b", "c"]
    loop.close()


def test_every_text_is_a_chance_to_pause_when_read_and_when_rewritten():
    abstractor, texts, chances = Abstractor(default_tree()), ["take apple", "look", "open fridge"], []

    def pace(items):
        for item in items:
            chances.append(item)
            yield item

    context = copy_context()
    context.run(PACER.set, pace)
    assert context.run(abstractor.encode, texts) == abstractor.encode(texts)
    assert len(chances) == 2 * len(texts)
