"""The bots' temperament: how much each consideration counts. None of it is about one game."""

# What things are worth.
ARMY = 0.25
"""A whole army, against all the points that places can swing."""
FIGHTING_ON = 0.25
"""A piece's use in later fights, against the points that its enemies score by destroying it."""
LEAST_ARMY = 1.0
"""The least that an army is worth in all, by the same measure."""
ZONE = 0.45
"""How much of what pieces earn in a zone counts in that. The rest rides on each on its way."""
USE = 1.0
"""What a piece is worth to its side while the game has long to run, against those."""
RANGE = 0.3
"""Each hex of range beyond the first, against the blow itself."""
HORIZON = 4
"""A piece's use falls to nothing over so many last turns."""
HEAD_MONEY = 0.5
"""How much of the points for a kill are counted as a piece wears down."""
REMNANT = 0.35
"""What is left of a piece's use at its last gasp, if wounds do not weaken its blows."""
INJURY = 0.08
"""The share of its worth that a piece loses if it cannot strike, or cannot move."""
SUDDEN = 0.5
"""A step towards a sudden win, against that share of the win."""
SCRATCH = 0.5
"""How much less the first wound of a piece on which the game rides counts than a middling one."""
BRINK = 5
"""The loss that would lose the game, of several that count, in usual pieces."""
RACE = 1.4
"""Near that brink, a point from a place against one from a kill, if both count."""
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
BOLDNESS = 3.1
"""A piece's part in a joint attack in this turn. The first to come must dare, or none follows."""
AIM = 2.2
"""A clear shot in a later phase, from a hex that is likely to offer more."""
PATIENCE = 0.45
"""A chance to join an attack in the next turn, against one in this."""
LURKING = 0.22
"""The same for an attack that a piece makes alone."""
HOPE = 0.7
"""Friends who are to join an attack, but have yet to move."""
COMRADES = 0.6
"""The same for friends whose mere standing by would help a piece's own attack."""
CAUTION = 0.4
"""What the enemy can do to a piece by ganging up on it."""
WARINESS = 0.75
"""Against that, attacks that his pieces make alone, and will make on somebody anyway."""
DOOM = 1.3
"""And such attacks, as far as together they would destroy it."""
HELPLESS = 2.1
"""How many times that caution a unit has that cannot strike back."""
PRECIOUS = 1.4
"""And a piece on which the game rides."""
LAST_WORD = 2.6
"""And a side that leads, if it will not move again to punish an attack."""
BEHIND = 0.85
"""How much of that caution is left for a side that does not lead."""
DISTRACTION = 0.8
"""What an enemy gives up elsewhere to attack it."""
LONG_SHOT = 0.6
"""An enemy's attack from afar, for which it may have no clear line."""
PRIZE = 0.22
"""How much of a place's worth rides on the piece that stands in it."""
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
GUARD = 0.6
"""How much of a place's worth a guard saves, if an enemy could walk in."""
THRIFTY_LEADER = 1.5
"""How many times that it saves for a side that leads, and needs only to keep what it has."""
SCREEN = 0.8
"""How much of that is saved by standing in the enemy's way."""
WATCH = 0.25
"""How much of it a guard saves if the enemy is near, but needs longer."""
PULL = 0.5
"""Being near a place, for the part that the piece may play in winning it."""
ERRAND = 0.25
"""The least that a lone piece must earn for each turn's march to a place, against its worth."""
ZEST = 0.5
"""The most that a turn's march to its work is worth to an armed piece, in usual pieces."""
MASSING = 0.3
"""How much more than their sum two pieces count for at one place."""
MARCH = 0.13
"""A turn's march towards the enemy, in usual pieces."""
HEADWAY = 0.7
"""Facing so that the next move is a march, against that march."""
CONTENT = 0.5
"""How much of that is left for a side that leads."""
DEAR_ORDERS = 0.35
"""How much is left of marching, near the enemy, where only some pieces get an order."""
STRAGGLER = 0.1
"""There, how much more a march counts for each hex that a piece is behind the foremost."""
STIR = 0.01
"""Moving at all, in usual pieces."""
LOOMING = 0.35
"""Ground that will harm a piece one turn later, against that which will in this."""
ESCORT = 0.5
"""A leader's help to each unit at the front, which may not fight."""
KEEPING = 3.5
"""What a leader spares a unit in a turn, with the points that the enemy would score by it."""
LASTING = 1.35
"""A change to how pieces fight, against what it does in the coming turn."""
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
FEAR = 1.5
"""The harm that the enemy's best plan will do, against `CAUTION`."""
KEENNESS = 0.95
"""How much each further piece in his plan counts, against the one before."""
SHORT_OF_ORDERS = 0.75
"""The same in a game where only some pieces get an order."""
GARRISON = 0.4
"""How much of a place's worth a piece risks by leaving it."""
WORK = 0.6
"""A place that pays for work done from beside it, against one that pays for standing in it."""
FLEETING = 0.6
"""How much less a place counts, while the game has long to run, if it pays only while held."""

# How `search` looks ahead.
BLEND = 0.9
"""The forecast's share in the judging of a move. The rest is the hex's rating."""
ZEAL = 1.3
"""What the side's joint attacks will gain in this turn."""
MARKSMAN = 1.1
"""A piece's own attack, against what the hex's rating makes of it."""
DREAD = 1.5
"""The harm that the enemy's best plan will do."""
WEAKEN = 1.6
"""How much of its power an enemy loses by this turn's attack, against the share of it destroyed."""
FICKLE = 0.35
"""How much less a place counts, while the game has long to run, if the enemy can take it back."""
IN_THE_RUNNING = 0.7
"""An order that is so far behind the best, in usual pieces, is not rehearsed."""
TRUST = 0.6
"""A rehearsal's share in the judging of an order."""
NEXT_TURN = 0.5
"""What the side threatens as a rehearsal ends."""
