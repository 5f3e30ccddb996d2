"""More workers than Windows can wait for. Threads stand in for processes, behind real pipes."""

import multiprocessing
import threading
from collections import deque

from melthoen.lab import pool


class Echo(pool._Worker):
    def __init__(self, matchups):
        self.pipe, self.far_end = multiprocessing.Pipe()
        self.in_hand = deque()

    def give(self, number, task):
        self.in_hand.append((number, task))
        threading.Timer(0.3, self.answer).start()  # late, so that the pool has to wait for it

    def answer(self):
        with self.lock:
            self.far_end.send("a row")

    def stop(self):
        self.pipe.close()

    lock = threading.Lock()


def test_a_hundred_workers(monkeypatch):
    monkeypatch.setattr(pool, "_Worker", Echo)
    tasks = [(0, seed) for seed in range(100)]
    assert list(pool.Pool(100)([], tasks, len(tasks))) == ["a row"] * 100
