import pytest

from melthoen.core.diagnostics.errors import PackError
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_map

TILESET = """<tileset firstgid="1" name="t" tilewidth="80" tileheight="70">
 <tile id="0" type="clear"/>
 <tile id="1" class="wood"/>
 <tile id="2" type="tree"><properties><property name="Terrain" value="hill"/></properties></tile>
 <tile id="4" type="building"><properties><property name="value" value="inn"/></properties></tile>
</tileset>"""


@pytest.fixture(scope="session")
def loaded():
    """The content of some sources. Its errors are raised."""

    def loaded(sources):
        content = load_content(sources)
        if any(problem.severity == "error" for problem in content.problems):
            raise PackError(content.problems)
        return content

    return loaded


@pytest.fixture
def load(tmp_path, loaded):
    """Load a map from its text."""

    def load(text, name="map.tmx", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return loaded(read_map(tmp_path / name, **options))

    return load


@pytest.fixture
def tmx():
    """The text of a map whose first hex has its centre at (40, 35), in columns 60 apart."""

    def tmx(data=None, more="", size=(4, 4), tileset=TILESET, **attributes):
        width, height = size
        data = data or f'<data encoding="csv">{",".join("1" * width * height)}</data>'
        usual = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}
        usual |= {"tilewidth": 80, "tileheight": 70, "hexsidelength": 40}
        head = " ".join(f'{key}="{value}"' for key, value in (usual | attributes).items())
        return (
            f'<map {head} width="{width}" height="{height}">\n{tileset}\n'
            f'<layer name="Ground" width="{width}" height="{height}">{data}</layer>\n{more}</map>'
        )

    return tmx
