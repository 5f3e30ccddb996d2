"""Compiling the same packs only once in a run of the tests.

A `Game` never changes, so two with equal sources can have the same insides. Each keeps its own
`sources`, whose paths differ from one scratch folder to the next.
"""

from contextlib import contextmanager
from functools import lru_cache
from unittest import mock

from melthoen.core.api import Game
from melthoen.core.api.translation import language
from melthoen.core.play.compiled_game import Checked

STEADY_PLUGINS = {"magic", "fantasy"}
"""Tests install other plugins, whose code differs under one name."""

_check, _link = Checked.__init__, Game.__init__


@lru_cache(maxsize=48)
def _checked(sources, thorough, wording):
    checked = object.__new__(Checked)
    _check(checked, sources, thorough=thorough)
    checked.shared_game = {}  # the attributes of its Game, once there is one
    return checked


def _check_once(self, sources, *, thorough=False):
    if set(sources.plugins) <= STEADY_PLUGINS:
        wording = language(), tuple(pack.translations for pack in sources.packs)
        vars(self).update(vars(_checked(sources, thorough, wording)), sources=sources)
    else:
        _check(self, sources, thorough=thorough)


def _link_once(self, sources):
    checked = sources if isinstance(sources, Checked) else Checked(sources)
    shared = getattr(checked, "shared_game", {})
    if not shared:
        _link(self, checked)
        shared.update(vars(self))
    vars(self).update(shared, sources=checked.sources)


@contextmanager
def shared_games():
    """Not for a test that needs cold caches, or that changes how rules are compiled."""
    with (
        mock.patch.object(Checked, "__init__", _check_once),
        mock.patch.object(Game, "__init__", _link_once),
    ):
        yield
