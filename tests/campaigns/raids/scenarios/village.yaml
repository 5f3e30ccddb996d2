scenario: village
turns: 2
map: {rows: [". . ~ .", ". . . ."]}
regions:
  camp: [0301 to 0402]
sides:
  farmers:
    units:
      - {id: f1, type: spears, at: "0101"}
      - {id: f2, type: riders, at: "0102"}
      - {id: f3, type: riders, name: The reeve, at: "0201"}
  host:
    units:
      - {id: r1, type: spears, at: "0401"}
