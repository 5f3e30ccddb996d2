"""The bots' temperament: how much each consideration counts. None of it is about one game."""

# What things are worth.
ARMY = 0.25
"""A whole army, against all the points that places can swing."""
FIGHTING_ON = 0.25
"""A piece's use in later fights, against the points that its enemies score by destroying it."""
LEAST_ARMY = 0.45
"""The least that an army is worth in all, by the same measure."""
HEAD_MONEY = 0.5
"""How much of the points for a kill are counted as a piece wears down."""
REMNANT = 0.35
"""What is left of a piece's use at its last gasp, if wounds do not weaken its blows."""
INJURY = 0.08
"""The share of its worth that a piece loses if it cannot strike, or cannot move."""
SUDDEN = 0.5
"""A step towards a sudden win, against that share of the win."""
THRIFT = 0.3
THRIFT_IN_PIECES = 0.5
"""A point of a stock, against the best attack or the best piece that it buys."""
TRIFLE = 0.02
"""The least that spending a stock costs, in usual pieces."""

# How a hex is rated.
BOLDNESS = 1.8
"""A piece's part in a joint attack in this turn."""
AIM = 1.7
"""A clear shot, from a hex that is likely to offer more."""
PATIENCE = 0.45
"""A chance to attack in the next turn, against one in this."""
HOPE = 0.8
"""Friends who are to join an attack, but have yet to move."""
WAGE = 0.03
"""What a usual piece must add to a joint attack to be wanted in it, in usual pieces."""
CAUTION = 0.55
"""What the enemy can do to a piece by ganging up on it."""
WARINESS = 0.4
"""Against that, attacks that his pieces make alone, and will make on somebody anyway."""
HELPLESS = 1.6
"""How many times that caution a unit has that cannot strike back."""
BEHIND = 0.6
"""How much of that caution is left for a side that does not lead."""
DISTRACTION = 0.7
"""What an enemy gives up elsewhere to attack it."""
LONG_SHOT = 0.6
"""An enemy's attack from afar, for which it may have no clear line."""
PRIZE = 0.3
"""How much of a place's worth rides on the piece that stands in it."""
BOUND = 0.5
"""How much of what a piece will earn in a zone rides on it on the way."""
HASTE = 0.25
"""A turn's march towards a zone, against what it pays, while there is time to spare."""
REMOTENESS = 1.0
"""How quickly a piece counts for less at a place, with each turn's march."""
GUARD = 0.55
"""How much of a place's worth a guard saves, if an enemy could walk in."""
WATCH = 0.25
"""How much of that it saves if the enemy is near, but needs longer."""
PULL = 0.55
"""Being near a place, for the part that the piece may play in winning it."""
MASSING = 0.5
"""How much more than their sum two pieces count for at one place."""
MARCH = 0.13
"""A turn's march towards the enemy, in usual pieces."""
CONTENT = 0.5
"""How much of that is left for a side that leads."""
STIR = 0.01
"""Moving at all, in usual pieces."""
ESCORT = 0.5
"""A leader's help to each unit at the front, which may not fight."""
KEEPING = 3.5
"""What a leader spares a unit in a turn, with the points that the enemy would score by it."""
LASTING = 1.5
"""A change to how pieces fight, against what it does in the coming turn."""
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

# How `search` looks ahead.
FIRST_THOUGHT = 1.0
"""Greedy's own opinion of an order, against how its futures end."""
HOPELESS = 0.15
"""An order that is this far behind the best, in usual pieces, is not played on."""
CAST = 5
"""How many of each side's pieces, the nearest to the decision, take part in a future."""
