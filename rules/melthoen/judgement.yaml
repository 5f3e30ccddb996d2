# The figures behind the bots' judgement. No rule of play reads them.
# Unless one says otherwise, each is in hundredths of a point.
constants:
  commander_worth: {value: 300, description: A commander on the map., source: designed}
  dispersal_harm: {value: 25, description: "Each point of strength, dispersed.", source: designed}
  panic_harm: {value: 55, description: "Each point of strength, panicked.", source: designed}
  frenzy_worth: {value: 60, description: A frenzy that is still to come., source: designed}
  barricade_worth: {value: 80, description: A barricade manned in the enemy's path., source: designed}
  march_worth: {value: 22, description: Each movement point nearer to a goal., source: designed}
  stir_harm: {value: 15, description: Moving at all., source: designed}
  shot_worth: {value: 130, description: A clear shot at no distance., source: designed}
  cover_worth: {value: 8, description: Each point of cover with the enemy near., source: designed}
  flames_harm: {value: 90, description: Standing where a fire may spread., source: designed}
  boldness: {value: 200, description: "The weight of a chance to attack, in 100.", source: designed}
  caution: {value: 50, description: "The weight of being attacked, in 100.", source: designed}
  garrison_share: {value: 50, description: "What guarding a place is worth, in 100 of its points.", source: designed}
