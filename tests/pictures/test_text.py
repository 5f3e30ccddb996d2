from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_map
from melthoen.pictures.text import as_text

DUEL = """\
      1   2   3   4   5
  1   .       w       .
          .     ~ w
  2   =       b1      =
         r1+    # =
  3   .       .       MI
          f       h

# Bridge   + more pieces   . Clear   = Road   f Field   h Hill   w Wood   ~ Stream   MI Mill A3-B5

A2-B2  r1 Archers (red): strength 4; Road
A2-B2  r2 Commander (red); Road
A2-B3  b1 Pikemen (blue): strength 9, panicked; Road"""


def test_a_position(duel):
    assert as_text(duel()) == DUEL


def test_pointy_rows_are_shifted_sideways(duel):
    lines = as_text(duel("map: {grid: {tops: pointy}}")).split("\n")
    assert (lines[1], lines[3]) == ("  1   .   .   w ~ w   .", "  2     =  r1+  b1# =   =")


def test_a_wide_map_comes_in_strips_or_is_cut_down():
    village = load_content(read_map("village"))
    lines = as_text(village, width=80).split("\n")
    assert max(map(len, lines)) <= 80
    headings = [line.split() for line in lines if line.replace(" ", "").isdigit()]
    assert [n for heading in headings for n in heading] == [str(n) for n in range(1, 35)]
    near = as_text(village, around=[village.map.grid.find("A11-B29")], reach=1)
    assert near.split("\n")[0].split() == ["28", "29", "30"]
    assert "MO Monastery A11-B29" in near
    assert "Mill" not in near
    assert "LM Lathos's Manor A6-B11" in "\n".join(lines)


def test_names_cannot_steer_the_terminal(duel):
    text = as_text(duel('units: {pikemen: {name: "\\e[2J\\nPikes"}}'))
    assert "\x1b" not in text
    assert "b1 \\x1b[2J Pikes" in text
