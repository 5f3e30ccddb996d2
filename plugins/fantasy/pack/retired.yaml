# Figures that the bots no longer need. They load only for a mod that uses one of these names.
constants:
  courage_worth: {value: 10, description: Each point of strength shielded from fear., source: designed}
  thrall_worth: {value: 120, description: An undead unit that will not decay., source: designed}
