# 1.11 Buildings. The scan names 34 places where its text counts 33, and its columns are jumbled,
# so the figures marked inferred cannot be tied to their name with certainty.
kinds:
  materials:
    singular: material
    description: What a building is made of.
    fields:
      cover: {type: whole number, description: Taken off the score of a shot at a unit inside.}
      burns: {type: flag, default: no, description: Whether it can catch fire.}
  buildings:
    singular: building
    description: The places of the village. Each fills one hex.
    fields:
      polish: {type: text, optional: yes, description: Its name in the rulebook.}
      capacity: {type: whole number, minimum: 1, description: How many units it holds.}
      defence: {type: whole number, description: Added once to the defence of its hex.}
      material: {type: material, description: What it is made of.}
      tower: {type: flag, default: no, description: Whether the rules for towers apply.}

variables:
  hex:
    building: {type: building, optional: yes, layer: buildings, description: What stands here.}

materials:
  wood: {name: wood, cover: 2, burns: yes, source: {all: designed 15, burns: designed 3.2, name: printed 1.1}}
  masonry: {name: masonry, cover: 3, source: {all: designed 15, name: printed 1.1}}

buildings:
  monastery:
    name: Monastery
    polish: Klasztor
    capacity: 5
    defence: 12
    material: masonry
    source: printed 1.11
  temple:
    name: Temple of Gaheri
    polish: Świątynia (Gaheri)
    capacity: 5
    defence: 11
    material: masonry
    source: inferred 1.11
  tower_fajir:
    name: "F'Ajir Tower"
    polish: "Wieża F'Ajir"
    capacity: 5
    defence: 11
    material: masonry
    tower: yes
    source: printed 1.11
  tower_ulgor:
    name: Ulgor Tower
    polish: Wieża Ulgor
    capacity: 5
    defence: 10
    material: masonry
    tower: yes
    source: printed 1.11
  tower_morth:
    name: Morth Tower
    polish: Wieża Morth
    capacity: 5
    defence: 10
    material: masonry
    tower: yes
    source: inferred 1.11
  courier_post:
    name: Courier Post
    polish: Poczta Kurierska
    capacity: 3
    defence: 9
    material: masonry
    source: inferred 1.11
  town_hall:
    name: Town Hall
    polish: Ratusz
    capacity: 3
    defence: 6
    material: masonry
    source: inferred 1.11
  mcfaart_house:
    name: "McFaart's House"
    polish: Dom Mc Faarta
    capacity: 3
    defence: 6
    material: masonry
    source: printed 1.11
  lathos_manor:
    name: "Lathos's Manor"
    polish: Dwór Lathosa
    capacity: 3
    defence: 6
    material: masonry
    source: printed 1.11
  smithy:
    name: Smithy
    polish: Kuźnia
    capacity: 2
    defence: 4
    material: masonry
    source: printed 1.11
  windmill:
    name: Windmill
    polish: Wiatrak
    capacity: 4
    defence: 7
    material: wood
    source: printed 1.11
  mill:
    name: Mill
    polish: Młyn
    capacity: 2
    defence: 4
    material: wood
    source: printed 1.11
  fanri_house:
    name: "Fanri's House"
    polish: Dom Fanriego
    capacity: 2
    defence: 4
    material: wood
    source: printed 1.11
  tomski_cottage:
    name: Tomski Cottage
    polish: Chata Tomskich
    capacity: 2
    defence: 5
    material: wood
    source: printed 1.11
  kurth_hut:
    name: "Kurth's Hut"
    polish: Chałupa Kurtha
    capacity: 2
    defence: 2
    material: wood
    source: designed 1.11
  stable:
    name: Stable
    polish: Stajnia
    capacity: 2
    defence: 3
    material: wood
    source: inferred 1.11
  innkeeper_house:
    name: "Innkeeper's House"
    polish: Dom karczmarza
    capacity: 2
    defence: 3
    material: wood
    source: printed 1.11
  inn:
    name: Golden Tankard Inn
    polish: "Karczma „Złoty Kufel”"
    capacity: 3
    defence: 4
    material: wood
    source: inferred 1.11
  inn_stable:
    name: Inn Stable
    polish: Stajnia przy karczmie
    capacity: 3
    defence: 4
    material: wood
    source: printed 1.11
  smokehouse:
    name: Smokehouse
    polish: Wędzarnia
    capacity: 2
    defence: 4
    material: wood
    source: printed 1.11
  turih_cottage:
    name: "Turih's Cottage"
    polish: Chata Turih
    capacity: 2
    defence: 3
    material: wood
    source: inferred 1.11
  cobbler_ruin:
    name: "Cobbler's Burnt House"
    polish: Zgliszcza domu szewca
    capacity: 2
    defence: 2
    material: wood
    source: inferred 1.11
  potter_ruin:
    name: "Potter's Burnt House"
    polish: Zgliszcza domu garncarza
    capacity: 2
    defence: 2
    material: wood
    source: inferred 1.11
  wheelwright_ruin:
    name: "Wheelwright's Burnt House"
    polish: Zgliszcza domu kołodzieja
    capacity: 2
    defence: 4
    material: wood
    source: inferred 1.11
  post_journeymen:
    name: Post Journeymen
    polish: Czeladnicy pocztowi
    capacity: 3
    defence: 4
    material: wood
    source: printed 1.11
  saczka_house:
    name: "Sączka's House"
    polish: Dom Sączki
    capacity: 2
    defence: 4
    material: wood
    source: inferred 1.11
  frecki_house:
    name: Freck House
    polish: Dom Frecków
    capacity: 2
    defence: 2
    material: wood
    source: inferred 1.11
  journeymen:
    name: Journeymen
    polish: Czeladnicy
    capacity: 2
    defence: 3
    material: wood
    source: inferred 1.11
  cornak_house:
    name: "Cornak's House"
    polish: Dom Cornaka
    capacity: 2
    defence: 3
    material: wood
    source: printed 1.11
  farmhands_stable:
    name: "Farmhands' Stable"
    polish: Stajnia Pachołków
    capacity: 2
    defence: 4
    material: wood
    source: printed 1.11
  farmhands_house:
    name: "Farmhands' House"
    polish: Dom Pachołków
    capacity: 3
    defence: 4
    material: wood
    source: printed 1.11
  melk_house:
    name: Melk House
    polish: Dom Melków
    capacity: 2
    defence: 3
    material: wood
    source: printed 1.11
  healer:
    name: Healer
    polish: Znachor
    capacity: 1
    defence: 2
    material: wood
    source: inferred 1.11
  healer_store:
    name: "Healer's Store"
    polish: Magazyn Znachora
    capacity: 2
    defence: 5
    material: wood
    source: printed 1.11
