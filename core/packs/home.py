"""The folder that holds the mods which the user has installed, each as one zip."""

import os
from urllib.parse import quote, unquote

from melthoen.core.packs import limits
from melthoen.core.packs.files import Archive, Folder, Place, shown

HOME_VARIABLE = "MELTHOEN_HOME"


def mods_folder() -> str:
    from platformdirs import user_data_dir

    home = os.environ.get(HOME_VARIABLE) or user_data_dir("melthoen", appauthor=False)
    return os.path.join(os.path.expanduser(home), "mods")


def mod_files() -> dict[str, str]:
    """The path of each zip there, by the id that its name stands for."""
    folder = mods_folder()
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return {}
    return {
        unquote(shown(name[:-4])): os.path.join(folder, name)
        for name in names
        if name.lower().endswith(".zip") and not name.startswith(".")
    }


def file_for(id: str) -> str:
    """Where a mod is kept. The name is in ASCII, which every locale can write."""
    return os.path.join(mods_folder(), f"{quote(id, safe='')}.zip")


def open_mod(path: str) -> Place:
    """Messages name it without its folder, so a save does not give away the user's name."""
    folder, name = os.path.split(path)
    store = Folder(folder, "")
    store.trusted.add(name)
    return Place(Archive(store.read(name, limits.ZIP_BYTES), shown(name), store.real(name)))
