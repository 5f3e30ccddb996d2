"""The bots' temperament: how much each consideration counts. None of it is about one game."""

from typing import NamedTuple


class Temper(NamedTuple):
    """The weights that depend on the sort of game."""

    army: float
    """A whole army, against all the points that places can swing."""
    fighting_on: float
    """A piece's use in later fights, against the points that its enemies score by destroying it."""
    caution: float
    """What the enemy can do to a piece by ganging up on it."""
    distraction: float
    """What an enemy gives up elsewhere to attack it."""
    swagger: float
    """How much of that caution a side sheds if it is twice as strong, or adds if half."""
    company: float
    """Having a crowd of friends near, in usual pieces."""
    march: float
    """A turn's march towards the enemy, in usual pieces."""
    content: float
    """How much of that is left for a side that leads."""
    pull: float
    """Being near a place, for the part that the piece may play in winning it."""
    guard: float
    """How much of a place's worth a guard saves, if an enemy could walk in."""
    prize: float
    """How much of a place's worth rides on the piece that stands in it."""
    fickle: float
    """How much less a place that can change hands counts, while the game has long to run."""
    rent: float
    """And how much of its income is counted."""


ALONE = Temper(
    army=0.28,
    fighting_on=0.4,
    caution=0.5,
    distraction=0.9,
    swagger=0.0,
    company=0.2,
    march=0.125,
    content=0.5,
    pull=0.38,
    guard=0.45,
    prize=0.3,
    fickle=0.6,
    rent=0.85,
)
"""Where each piece attacks by itself."""
TOGETHER = Temper(
    army=0.4,
    fighting_on=1.3,
    caution=0.68,
    distraction=0.82,
    swagger=0.66,
    company=0.36,
    march=0.087,
    content=0.22,
    pull=0.52,
    guard=0.55,
    prize=0.45,
    fickle=0.88,
    rent=0.67,
)
"""Where pieces add their power together."""
FOR_GROUND = TOGETHER._replace(company=0.15, march=0.12, pull=0.7, fickle=0.75)
"""The same, where nothing is scored by destroying them."""


# What things are worth.
LEAST_ARMY = 1.15
"""The least that an army is worth in all, against all the points that places can swing."""
ZONE = 0.45
"""How much of what pieces earn in a zone counts as such. The rest rides on each on its way."""
USE = 1.0
"""What a piece is worth to its side while the game has long to run, against its appraisal."""
RANGE = 0.3
"""Each hex of range beyond the first, against the blow itself."""
VERSATILE = 1.35
"""A piece that attacks alone as well as with others, against one that does only the second."""
LINGERING = 0.45
"""How much of a soldier's use its side loses when it leaves by an exit that pays."""
HORIZON = 4
"""A piece's use falls to nothing over so many last turns."""
HEAD_MONEY = 0.5
"""How much of the points for a kill are counted as a piece wears down."""
REMNANT = 0.35
"""What is left of a piece's use at its last gasp, if wounds do not weaken its blows."""
INJURY = 0.16
"""The share of its worth that a piece loses if it cannot strike, or cannot move."""
SUDDEN = 0.5
"""A step towards a sudden win, against that share of the win."""
SCRATCH = 0.5
"""How much less the first wound of a piece on which the game rides counts than a middling one."""
BRINK = 5
"""The loss that would lose the game, of several that count, in usual pieces."""
URGENCY = 1.4
"""Near a sudden win that both count towards, a point from a place against one from a kill."""
BREACH = 3.0
"""A way through the walls that keep a side from all its aims, in usual pieces."""
THRIFT = 0.3
THRIFT_IN_PIECES = 0.5
"""A point of a stock, against the best attack or the best piece that it buys."""
DEPOT = 0.5
"""How much of one recruit's gain a place where pieces are raised pays in each later turn."""
CARD = 0.03
"""An item in a hand, in usual pieces. So the cheaper of two like orders is given."""
TRIFLE = 0.02
"""The least that spending a stock costs, in usual pieces."""

# How a hex is rated.
CHARACTER = 0.3
"""By how much a piece may differ from the usual in caution, and in keeping formation."""
BOLDNESS = 2.95
"""A piece's part in a joint attack in this turn. The first to come must dare, or none follows."""
DIFFERENCE = 0.3
"""How far that part is the difference that it makes, and not its share by power."""
AT_HAND = 0.8
"""A friend who could join in without moving, but whom the plan sends elsewhere."""
STORMING = 0.5
"""How much of a place's worth counts in the chance to clear it."""
PINCER = 0.055
"""Coming at an enemy from another side than a friend does, in usual pieces."""
AIM = 2.8
"""An attack on top of a joint one, or a clear shot in a later phase. More tend to follow."""
PATIENCE = 0.45
"""A chance to join an attack in the next turn, against one in this."""
LURKING = 0.22
"""The same for an attack that a piece makes alone."""
HOPE = 0.7
"""Friends who are to join an attack, but have yet to move."""
COMRADES = 0.6
"""The same for friends whose mere standing by would help a piece's own attack."""
GANG = 0.74
"""How much of the power that could join an attack on a piece is expected to."""
PARTNER = 0.8
"""How far a piece counts on a friend to come and share its hex."""
COVER = 0.2
"""Ground that would stop all of an attack, with the enemy near, in usual pieces."""
WARINESS = 0.8
"""Against its caution, attacks that his pieces make alone, and will make on somebody anyway."""
DOOM = 1.2
"""And such attacks, as far as together they would destroy it."""
HELPLESS = 1.5
"""How many times that caution a unit has that cannot strike back."""
PRECIOUS = 1.4
"""And a piece on which the game rides."""
LAST_WORD = 3.0
"""And a side that leads, if it will not move again to punish an attack."""
BEHIND = 0.92
"""How much of that caution is left for a side that does not lead."""
LONG_SHOT = 0.5
"""An enemy's attack from afar, for which it may have no clear line."""
BOUND = 0.5
"""How much of what a piece will earn in a zone rides on it on the way."""
PROMISED = 0.8
"""How much of what a venture will pay is counted when all but its last deed is done."""
BLOCKING = 0.7
"""Spoiling a hex that an enemy's work needs, against what that hex is worth to him."""
BARRING = 0.15
"""Standing in the way of an enemy who is bound for a zone, against what he would earn there."""
HASTE = 0.25
"""A turn's march towards a zone, against what it pays, while there is time to spare."""
REMOTENESS = 1.0
"""How quickly a piece counts for less at a place, with each turn's march."""
THRIFTY_LEADER = 1.45
"""How many times as much a guard saves for a side that leads, and need only keep what it has."""
SCREEN = 0.8
"""How much of what a guard saves is saved by standing in the enemy's way."""
WATCH = 0.17
"""How much of it a guard saves if the enemy is near, but needs longer."""
ERRAND = 0.25
"""The least that a lone piece must earn for each turn's march to a place, against its worth."""
JOURNEY = 0.12
"""A turn's march towards a place that nobody else is near, in usual pieces."""
ZEST = 0.5
"""The most that a turn's march to its work is worth to an armed piece, in usual pieces."""
MASSING = 0.5
"""How much more than their sum two pieces count for at one place."""
HEADWAY = 0.7
"""Facing so that the next move is a march, against such a march."""
DEAR_ORDERS = 0.35
"""How much is left of marching, near the enemy, where only some pieces get an order."""
STRAGGLER = 0.1
"""There, how much more a march counts for each hex that a piece is behind the foremost."""
STIR = 0.005
"""Moving at all, in usual pieces."""
LOOMING = 0.35
"""Ground that will harm a piece one turn later, against that which will in this."""
ESCORT = 2.4
"""A leader's help to each unit that is beside the enemy."""
STANDING_BY = 0.4
"""How much of that is left for a unit that is not yet beside the enemy."""
KEEPING = 3.5
"""What a leader spares a unit in a turn, with the points that the enemy would score by it."""
LASTING = 1.35
"""A change to how pieces fight, against what it does in the coming turn."""
THREAT = 0.4
"""How much of what a side threatens is likely to come of it."""
AMBUSH = 0.5
"""What a watch or a trap does to an enemy who comes as near as he can."""
PRESSING = 0.15
"""A piece with a move that gains so much, in usual pieces, does not think of such changes."""
RIPENING = 2.5
"""For how many turns the pay of a change, such as a poison or a farm, is counted."""
FORESIGHT = 0.4
"""Fights that are two turns away, against those of the coming turn."""
SLIGHT = 0.01
"""The least such change that is believed, in usual pieces."""
OPEN_DOOR = 0.1
"""Of what a place pays: having a piece within a move of it."""

# How a whole position is forecast.
THEATRE = 11
"""How many of each side's pieces a forecast takes into account."""
FEAR = 1.0
"""The harm that the enemy's best plan will do, against caution."""
KEENNESS = 0.97
"""How much each further piece in his plan counts, against the one before."""
SHORT_OF_ORDERS = 0.75
"""The same in a game where only some pieces get an order."""
GARRISON = 0.35
"""How much of a place's worth a piece risks by leaving it."""
WORK = 0.6
"""A place that pays for work done from beside it, against one that pays for standing in it."""

# How `search` looks ahead.
IN_THE_RUNNING = 0.7
"""An order that is so far behind the best, in usual pieces, is not rehearsed."""
TRUST = 0.85
"""A rehearsal's share in the judging of an order."""
SURPRISE = 2.0
"""The most that one rehearsal can tell for or against an order, in usual pieces."""
DREAD = 0.6
"""The harm that the enemy threatens, as a rehearsal ends with his turn to come."""
NEXT_TURN = 0.5
"""What the side threatens, as one ends with its own."""

# How `search` plans a turn in which few pieces get an order.
WOUND = 0.5
GRAVE_WOUND = 0.22
"""What wounds cost against a death: so much of the health lost, and so much of its square."""
LAST_WOUNDS = 0.15
"""How much of that is left as the game ends."""
REPLY = 1.25
"""What the enemy gains by his best reply, against what the side gains now."""
LUMP = 0.75
RENT = 1.3
"""Before the last turn, what a place pays once, and each turn, against greedy's view."""
SURE_RENT = 1.7
"""For how many turns more a piece in a place is paid, whatever the reply does to it."""
RAID = 0.5
"""A place that is taken in a later turn, against one that is held now."""
PLANNED_PULL = 3.0
PLANNED_FORMATION = 1.6
"""Nearing a place, and having friends and cover, against what they are worth to greedy."""
LAST_MOVES = 3
"""With fewer moves to come, nearing anything counts for less: a plan sees the rest itself."""
SEQUEL = 0.37
"""What the side could gain in its next turn, against what it gains in this."""
HAND = 0.2
"""For each piece of choice that the next turn's cards give, in usual pieces."""
SWING = 1.1
"""The lead that wins about six games in seven while they have long to run, in usual pieces."""
HEEDED = 0.6
"""How much of the enemy's chance to win in his next turn is believed."""
WINNING = 1.0
"""What a win is worth to him as he chooses a card, against that lead."""
URGE = 2.7
"""How much a place draws a side that it would bring to a sudden win, in usual pieces."""
UPSET = 0.2
"""A move that does so much worse than was planned, in usual pieces, is thought over again."""
