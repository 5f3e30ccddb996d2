# The figures behind the bots' view of the undead, in hundredths of a point. No rule reads them.
constants:
  courage_worth: {value: 10, description: Each point of strength shielded from fear., source: designed}
  thrall_worth: {value: 120, description: An undead unit that will not decay., source: designed}
