# 3.6 Reinforcements and leaving the map. A scenario gives these for a unit or a side.
kinds:
  units:
    fields:
      arrives: {type: whole number, default: 1, minimum: 1, description: The turn on which it enters.}
      entry: {type: hex, optional: yes, description: Where it enters.}
  sides:
    fields:
      exit: {type: border, optional: yes, description: The edge by which its pieces may leave.}

variables:
  unit:
    entry: {type: hex, optional: yes, description: Where it enters.}
