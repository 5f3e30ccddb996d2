# 15 Shooting: the figures.
constants:
  shooting_cost: {value: 3, description: Movement points to shoot., source: printed 2}
  volley_limit: {value: 4, description: The most strength that counts in a shot., source: designed 15}
  shaking_loss: {value: 2, description: A shot that costs this much forces a test., source: designed 15}

tables:
  shooting_table:
    name: Shooting
    description: Strength lost by the target, by the score of the shot.
    source: designed 15
    rows:
      6 or less: 0
      7-9: 1
      10-12: 2
      13 or more: 3
