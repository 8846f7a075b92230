"""Any file is refused, or gives numbers that are valid and that read back the same when edited."""

from rolls.dice import Refusal, check_sheet, read_sheet, write_sheet

SEEDS = [
    "WS: 45\n* Épée = -1\n*Drive 30%\nWeapon (Phaser) 2 (3)\n# A note\nLuck (4)".encode(),
    b'"Area 51": 3\n1. **BS** - 38, [b]S[/b] 30\nBorn in the north.',
    b"Mike,,\r\n,,\r\nName,WS,Drive\r\nMike,45,30%\r\n",
    b'sep=;\nSkill;Base;Total\n"Drive";1;4,0\nLie;2;4.5E+01',
    b"| Stat | Value |\n|---|---|\n| WS | 45 |",
    b"Name,Job,Drive\nMike,Cop,45",
    "WS\t45\nBS\t38".encode("utf-16"),
]


def check(data: bytes) -> None:
    try:
        values = read_sheet(data).values
    except Refusal:
        return
    assert check_sheet(values) == values
    assert read_sheet(write_sheet(values)) == (values, "")
