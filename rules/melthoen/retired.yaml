# Retired hints: the bots no longer need these. They load only for a mod that names one.
constants:
  # In hundredths of a point.
  commander_worth: {value: 300, description: A commander on the map., source: designed}
  dispersal_harm: {value: 20, description: Each point of strength that is dispersed., source: designed}
  panic_harm: {value: 55, description: Each point of strength that is panicked., source: designed}
  frenzy_worth: {value: 40, description: A frenzy that is still to come., source: designed}
  barricade_worth: {value: 80, description: A manned barricade near the enemy., source: designed}
  march_worth: {value: 23, description: Each movement point nearer to a goal., source: designed}
  chase_worth: {value: 8, description: That much more for a side that is not ahead., source: designed}
  stir_harm: {value: 12, description: Moving at all., source: designed}
  shot_worth: {value: 170, description: A clear shot at no distance., source: designed}
  cover_worth: {value: 12, description: Each point of cover with the enemy near., source: designed}
  escort_worth: {value: 25, description: Each unit that a commander helps at the front., source: designed}
  shaken_harm: {value: 200, description: A disorganised unit next to the enemy., source: designed}
  flames_harm: {value: 90, description: Standing where a fire may spread., source: designed}
  # In 100.
  bot_boldness: {value: 145, description: The weight of a chance to attack., source: designed}
  bot_caution: {value: 45, description: The weight of being attacked., source: designed}
  garrison_share: {value: 55, description: How much of a place's points its guard earns., source: designed}
  support_share: {value: 85, description: How much of the enemy nearby friends draw off., source: designed}
  far_share: {value: 45, description: How far a threat from over 3 hexes is counted., source: designed}
  hope_share: {value: 40, description: How far friends who may yet come are counted., source: designed}
  prize_share: {value: 40, description: How much more an attack on an aim is worth., source: designed}
  charge_share: {value: 50, description: A chance to charge against one to attack., source: designed}
  # In hexes.
  threat_reach: {value: 7, description: The farthest that an enemy is feared from., source: designed}
