# Retired hints: the bots no longer need these. They load only for a mod that names one.
constants:
  mana_worth: {value: 45, description: Each point of mana that can still be used., source: designed}
  skin_worth: {value: 55, description: Each point of stone skin near the enemy., source: designed}
  haste_worth: {value: 20, description: Each point of strength that haste brings up., source: designed}
  mire_harm: {value: 50, description: A mire in the way of a foot unit., source: designed}
  aim_worth: {value: 24, description: Each point of a shooter's chance in 10., source: designed}
  charge_worth: {value: 12, description: Each point of strength that may charge., source: designed}
  storm_worth: {value: 150, description: A storm for a mage with mana., source: designed}
