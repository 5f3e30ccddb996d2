"""The only way from a tool into the engine.

This module holds the vocabulary that every tool shares: `Game` and `State`, the records that they
hand out, and the errors. Each submodule answers the questions of one sort of caller. None of them
gives out the world, a slot or the journal, so the engine is free to store a game as it likes.

It is internal. What programs and plugins may rely on is `melthoen` itself, as docs/api.md lists.
"""

from melthoen.core import VERSION
from melthoen.core.api.bot import Bot, BotFactory
from melthoen.core.api.game import Game, State, Watch
from melthoen.core.board.grid import Grid, area_of, hexes_of, nth_hex, tidy_label
from melthoen.core.diagnostics.command_lines import command_line
from melthoen.core.diagnostics.errors import (
    IllegalAction,
    MalformedOrder,
    MelthoenError,
    PackError,
    Problem,
    RuleError,
    fault,
    refuse,
)
from melthoen.core.diagnostics.phrases import listing, printable, quoted
from melthoen.core.diagnostics.suggestions import did_you_mean, near_miss, nearest, suggest
from melthoen.core.hooks import hookimpl
from melthoen.core.language.action_heads import Choice
from melthoen.core.language.program import ActionType
from melthoen.core.packs.content import (
    Axis,
    Content,
    Field,
    Function,
    Kind,
    Pack,
    Piece,
    Record,
    Table,
)
from melthoen.core.packs.sources import Sources
from melthoen.core.play.accounts import Account
from melthoen.core.play.actions import Action, ChosenRoute, Destinations, LegalActions, OrderGroup
from melthoen.core.play.changes import (
    Change,
    EffectBegan,
    EffectLapsed,
    EnteredPlay,
    LeftPlay,
    Moved,
    TerrainChanged,
    Tracks,
    VariableSet,
    tracks_of,
)
from melthoen.core.play.differences import replaced
from melthoen.core.play.endings import Ending
from melthoen.core.play.events import Event
from melthoen.core.play.hashing import digest
from melthoen.core.play.laws import Breach
from melthoen.core.play.odds import Odds, Outcome
from melthoen.core.play.position import Course, PieceState, Position
from melthoen.core.play.wording import Words, number_text
from melthoen.core.runtime.chance import next_random, seed_of
from melthoen.core.translation.language import (
    listed,
    marked,
    suggested,
    told_mark,
    told_range,
    tr,
    trc,
    trn,
)
from melthoen.core.types import FLAG, NEVER, UNIT, Number, Type, plain_number
from melthoen.grammar.positions import Excerpt, Source, Span

__all__ = [
    "FLAG",
    "NEVER",
    "UNIT",
    "VERSION",
    "Account",
    "Action",
    "ActionType",
    "Axis",
    "Bot",
    "BotFactory",
    "Breach",
    "Change",
    "Choice",
    "ChosenRoute",
    "Content",
    "Course",
    "Destinations",
    "EffectBegan",
    "EffectLapsed",
    "Ending",
    "EnteredPlay",
    "Event",
    "Excerpt",
    "Field",
    "Function",
    "Game",
    "Grid",
    "IllegalAction",
    "Kind",
    "LeftPlay",
    "LegalActions",
    "MalformedOrder",
    "MelthoenError",
    "Moved",
    "Number",
    "Odds",
    "OrderGroup",
    "Outcome",
    "Pack",
    "PackError",
    "Piece",
    "PieceState",
    "Position",
    "Problem",
    "Record",
    "RuleError",
    "Source",
    "Sources",
    "Span",
    "State",
    "Table",
    "TerrainChanged",
    "Tracks",
    "Type",
    "VariableSet",
    "Watch",
    "Words",
    "area_of",
    "command_line",
    "did_you_mean",
    "digest",
    "fault",
    "hexes_of",
    "hookimpl",
    "listed",
    "listing",
    "marked",
    "near_miss",
    "nearest",
    "next_random",
    "nth_hex",
    "number_text",
    "plain_number",
    "printable",
    "quoted",
    "refuse",
    "replaced",
    "seed_of",
    "suggest",
    "suggested",
    "tidy_label",
    "told_mark",
    "told_range",
    "tr",
    "tracks_of",
    "trc",
    "trn",
]
