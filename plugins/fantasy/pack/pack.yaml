# The rulebook prints that its second part adds an army of skeletons that spreads fear among human
# units. None of the detail survives, so the rest is designed.
pack: fantasy
version: "1.0"
title: Fantasy
description: The skeleton army, its necromancer, fear and holy ground.
requires: [magic]
