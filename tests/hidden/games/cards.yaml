# Hands, a deck, and a card that is laid face down.
scenario: wagers
requires: []
turns: 4
phases:
  red_turn: {player: 1, tags: [play]}
  blue_turn: {player: 2, tags: [play]}
kinds:
  cards:
    singular: card
    fields:
      points: whole number
cards:
  ace: {points: 5}
  king: {points: 3}
  queen: {points: 2}
  knave: {points: 1}
variables:
  game:
    deck: {type: list of card, default: {ace: 2, king: 3, queen: 4, knave: 5}, secret: yes}
  side:
    hand: {type: list of card, default: [], secret: yes}
    wager: {type: card, optional: yes, secret: yes}
    won: {type: whole number, default: 0}
    has_played: {type: flag, default: no}
terrain:
  baize: {symbol: "."}
units:
  seat: {}
map:
  rows: [". ."]
sides:
  red: {units: [{id: r1, type: seat, at: "0101"}]}
  blue: {units: [{id: b1, type: seat, at: "0201"}]}
rules: |
  rule dealing:
      on start of game:
          for side in sides:
              deal 3 from deck to side.hand
      on end of play:
          my side.has_played = no
          let card = draw from deck
          if card exists:
              my side.hand += card
              say "{my side} draws {card}, and holds {my side.hand}: {count(my side.hand)} cards"

  action play during play:
      require not my side.has_played else "one card a turn"
      choose card from distinct(my side.hand)
      my side.hand -= card
      my side.has_played = yes
      my side.won += card.points
      say "{my side} plays {card}"

  action lay during play:
      require my side has no wager else "a card lies there"
      choose card from distinct(my side.hand)
      my side.hand -= card
      my side.wager = card
      say "{my side} lays {card} face down"

  rule points:
      add side.won to score
