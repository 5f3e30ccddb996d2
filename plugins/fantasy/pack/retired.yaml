# Retired hints: the bots no longer need these. They load only for a mod that names one.
constants:
  courage_worth: {value: 10, description: Each point of strength shielded from fear., source: designed}
  thrall_worth: {value: 120, description: An undead unit that will not decay., source: designed}
