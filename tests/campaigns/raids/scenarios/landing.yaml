scenario: landing
title: The Landing
turns: 2
map: {rows: [". . .", ". . ."]}
sides:
  raiders:
    units:
      - {id: r1, type: spears, at: "0101"}
      - {id: r2, type: riders, at: "0102"}
      - {id: r3, type: spears, name: Ulf, at: "0201"}
  watch:
    units:
      - {id: w1, type: spears, at: "0301"}
      - {id: w2, type: spears, at: "0302"}
      - {id: w3, type: riders, at: "0202"}
