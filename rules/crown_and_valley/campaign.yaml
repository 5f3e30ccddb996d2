campaigns:
  crown_and_valley:
    name: Crown and Valley
    source: designed
    story: >
      It begins with a cart of grain. Before the year is out, the prince and the people of Melthoen
      will have fought over every bridge and barn in the valley, and woken something older than both.
    sides:
      crown: {name: The crown, source: designed}
      valley: {name: The valley, source: designed}
    carry:
      source: designed
      survivors: unit.fights and unit is not panicked
      unit:
        experience: unit.experience + 1

    battles:
      tithe:
        source: designed
        sides: {crown: prince, valley: peasants}
        next:
          crown: {story: "The carts roll away full, and the collector leaves men behind to keep order."}
          otherwise: {story: The carts go home empty. The collector swears that somebody will hang for it.}

      uprising:
        source: designed
        sides: {crown: prince, valley: insurgents}
        next:
          crown:
            story: >
              The barricades are cleared, but the victory has emptied the treasury. The prince tells
              his mercenaries to take their pay where they can find it.
          otherwise:
            story: >
              The garrison falls back over the bridge. With no men to spare and no silver to give,
              the prince lets his mercenaries know that he will not ask what they do in Melthoen.

      fire_and_sword:
        source: designed
        sides: {crown: raiders, valley: villagers}
        next:
          three_defeats:
            when: crown_wins is 3
            to: ashes
            story: Three times the valley has stood, and three times it has been beaten.
          otherwise:
            to: stream
            story: >
              The fires have driven the village's wise folk into the ruins of Erherburg. One of them,
              Vorgath, says that he knows where an army can be had that needs no bread.

      stream:
        source: designed
        sides: {crown: prince, valley: dead}
        next:
          crown: {story: "The dead lie down again. The barons have seen how thin the prince's ranks are."}
          otherwise: {story: "At dawn the dead crumble on the monastery road, and Lord Lathos sees his chance."}

      monastery:
        source: designed
        story: The men of the valley who can still hold a pike have gone to join the barons.
        sides: {crown: prince, valley: conspirators}
        next: {crown: the_crown_holds, valley: a_new_prince, draw: truce}

    endings:
      ashes:
        name: Peace among the ashes
        winner: crown
        story: Nobody is left in Melthoen who will take up arms. Next year's tithe is paid, and it is small.
        source: designed
      the_crown_holds:
        name: The crown holds
        winner: crown
        story: Lathos flees over the hills. The prince hears mass at the monastery, and forgives a year's tithe.
        source: designed
      a_new_prince:
        name: A new prince
        winner: valley
        story: Lathos is crowned at the altar where he swore. The valley has a charter, and keeps its pikes.
        source: designed
      truce:
        name: The abbot's truce
        story: The abbot brings both sides to his table, and the terms go to whoever has won more fields.
        source: designed
