# The rulebook prints that its second part adds magic which supports the fighters. None of the
# detail survives, so all that is here is designed.
pack: magic
version: "1.0"
title: Magic
description: Mages, mana, spells and wild magic.
requires: [melthoen]
