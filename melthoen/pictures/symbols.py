"""One-colour symbols for counters and markers, in a square from 0 to 100."""

from melthoen.pictures.looks import Look
from melthoen.pictures.svg import circle, path

_HORSE = (
    "M22,96C20,62 26,30 50,16L52,1 63,14C73,19 80,34 95,55L92,66 81,69 70,57C65,58 60,56 57,52"
    "C56,68 72,78 75,96ZM66,28l-1,6 7,1z"
)
_SHIELD = "M16,6H84V46C84,72 66,88 50,98 34,88 16,72 16,46Z"
_CLOUD = "M24,58a18,18 0 0 1 -1,-36 25,25 0 0 1 47,-3 20,20 0 0 1 8,39z"
_SKULL = (
    "M50,4C26,4 12,20 12,42c0,12 6,20 16,25V92H40V80h5V92H55V80h5V92H72V67c10,-5 16,-13 16,-25"
    f"C88,20 74,4 50,4ZM50,56l-7,14h14z{circle(34 + 44j, 10)}{circle(66 + 44j, 10)}"
)

SYMBOLS: dict[str, tuple[str, str]] = {
    # Each is what to fill and what to stroke.
    "infantry": ("", "M2,18H98V82H2ZM2,18L98,82M2,82L98,18"),
    "sword": ("M96,4L92,24 42,70 30,58 76,8Z", "M20,52L48,80M34,66L10,90"),
    "swords": (
        "M97,3L93,21 36,73 27,64 79,7ZM3,3L7,21 64,73 73,64 21,7Z",
        "M17,58L42,83M30,70L9,91M83,58L58,83M70,70L91,91",
    ),
    "shield": (_SHIELD + "M44,16V36H26V48H44V82H56V48H74V36H56V16Z", ""),
    "helmet": (
        "M18,88V40C18,16 34,4 50,4S82,16 82,40V88L50,98ZM26,40V51H45V80H55V51H74V40Z",
        "",
    ),
    "axe": ("M50,22L68,2C88,10 99,28 98,50 84,44 72,42 64,44Z", "M14,94L68,16M52,26L38,18"),
    "pitchfork": ("", "M50,98V4M26,4V26Q26,46 50,46T74,26V4"),
    "pikes": (
        "M32,0L35,25 19,21ZM64,0L67,25 51,21ZM96,0L99,25 83,21Z",
        "M6,96L27,22M38,96L59,22M70,96L91,22",
    ),
    "spear": ("M99,1L88,38 72,28 62,12Z", "M6,94L76,24"),
    "javelins": ("M80,0L72,30 54,14ZM100,24L92,54 74,38Z", "M4,84L64,21M32,96L84,45"),
    "bow": ("M100,50L78,62V38Z", "M34,4C76,22 76,78 34,96L18,50ZM6,50H82"),
    "crossbow": ("M50,0L60,16H40ZM44,52H56L59,98H41Z", "M6,44Q50,2 94,44L50,62ZM50,14V60"),
    "sling": (circle(70 + 26j, 14), "M12,92Q24,40 56,12C76,-4 102,22 84,42Q60,66 12,92"),
    "musket": (
        "M0,82L12,98 38,70 70,42 64,34 28,60Z",
        "M60,42L88,16M86,10L99,2M40,72Q52,74 52,60",
    ),
    "cannon": (
        f"M6,50C2,42 6,34 14,32L90,10 96,28 22,58C14,60 8,56 6,50Z{circle(50 + 70j, 6)}",
        f"{circle(50 + 70j, 23)}M28,76L4,94",
    ),
    "cavalry": (_HORSE, ""),
    "lancer": (_HORSE + "M8,2L40,9 8,22Z", "M6,4V96"),
    "knight": (
        _HORSE + "M36,56V66H28V75H36V90H45V75H53V66H45V56ZM8,2H40L31,11 36,20H8Z",
        "M6,4V96",
    ),
    "commander": ("M24,8H94L76,33 94,58H24Z", "M20,4V96"),
    "crown": ("M12,72L2,20 30,44 50,8 70,44 98,20 88,72ZM12,79H88V92H12Z", ""),
    "mage": (
        "M2,88Q14,76 26,74L46,14 76,2 64,24 76,74Q88,76 98,88 50,102 2,88Z"
        "M52,42l-4,10 -10,3 10,4 4,11 4,-11 10,-4 -10,-3z",
        "",
    ),
    "skeleton": (_SKULL, ""),
    "necromancer": (
        "M50,0C26,14 14,36 14,62L4,98H96L86,62C86,36 74,14 50,0Z"
        "M50,28C66,28 73,40 73,54 73,64 67,68 63,70V84H37V70C33,68 27,64 27,54 27,40 34,28 50,28Z"
        f"{circle(40 + 52j, 7)}{circle(60 + 52j, 7)}M50,62l-4,9h8z",
        "",
    ),
    "wagon": (
        "M6,58C2,4 98,4 94,58Z",
        f"{circle(26 + 80j, 13)}{circle(74 + 80j, 13)}",
    ),
    "star": ("M50,2L62,37H99L69,59 80,95 50,73 20,95 31,59 1,37H38Z", ""),
    "cross": ("M40,4H60V30H86V50H60V96H40V50H14V30H40Z", ""),
    "arrow": ("M50,2L88,48H62V96H38V48H12Z", ""),
    "sun": (
        circle(50 + 50j, 22),
        "M50,5V17M50,83V95M5,50H17M83,50H95M18,18l9,9M73,73l9,9M82,18l-9,9M27,73l-9,9",
    ),
    "moon": ("M58,6A45,45 0 1 0 94,66 38,38 0 0 1 58,6Z", ""),
    "wind": ("", "M6,36H50A13,13 0 1 0 38,19M6,53H80A14,14 0 1 0 67,35M6,70H58A12,12 0 1 1 47,86"),
    "rain": (_CLOUD, "M30,70l-8,22M54,70l-8,22M78,70l-8,22"),
    "storm": (f"{_CLOUD}M46,62H66L56,75H68L38,100 46,82H34Z", ""),
    "fog": ("", "M20,22H90M8,41H62M76,41H92M8,60H26M40,60H92M14,79H80"),
    "snowflake": ("", "M50,6V94M12,28L88,72M12,72L88,28M38,12L50,24 62,12M38,88L50,76 62,88"),
}
SYMBOLS["artillery"] = SYMBOLS["cannon"]


def symbol(look: Look, ink: str) -> str:
    """A look's own art or its ready-made symbol, or "" if it has neither."""
    solid, strokes = (look.art, "") if look.art else SYMBOLS.get(look.shape, ("", ""))
    return path(solid, ink, fill_rule="evenodd") + path(strokes, stroke=ink, width=7)
