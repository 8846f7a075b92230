"""Sheets as people type, paste and save them."""

import pytest

from rolls.dice import Refusal, Sheet, check_sheet, fold_name, read_sheet

VALUES = {"WS": 45, "Épée": -1, "*Drive": 30}
CSV = "WS,45\r\nÉpée,-1\r\n*Drive,30\r\n"


@pytest.mark.parametrize(
    "source",
    [
        "WS: 45\nÉpée = -1\n*Drive 30%",
        "WS – 45\rÉpée −1\r*Drive\xa0３０",
        "* WS 45\n- Épée: -1\n• *Drive: 30",
        "1. **WS:** 45\n2. Épée - -1\n3. *Drive ... 30",
        "WS 45, Épée -1, *Drive 30",
        "[b]WS[/b]: 45\n<b>Épée:</b> -1\n*Drive (30%)",
        "WS: 45 Épée: -1 *Drive: 30",
        "WS 45\nWeapon Skill 45\nÉpée -1\n*Drive 30",
        "| Stat | Value |\n|---|---|\n| WS | 45 |\n| Épée | -1 |\n| *Drive | 30 |",
        "Skill,Base,Total\nWS,40,45\nÉpée,0,-1\n*Drive,20,30",
        'sep=;\n;;\n;Stat;Wert\n;"WS";45,0\n;;\n;Épée;-1\n;*Drive;30%',
        "WS\tÉpée\t*Drive\n\t\t\n45\t-1\t30",
        "Value,Name\n4.5E+01,**WS**\n-1,Épée\n30,*Drive",
        "WS,45,Épée,-1\n*Drive,30,,",
        *(CSV.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
    ],
)
def test_one_sheet_in_many_forms(source):
    assert read_sheet(source) == (VALUES, "")


def test_titles_and_words_become_notes():
    assert read_sheet("Mike 2,,\n,,\nName,WS,BS\nMike,45,38") == (
        {"WS": 45, "BS": 38},
        "Mike 2\nName: Mike",
    )
    notes = (
        "Name: Agent 47\nDamage: 1d10+4\nShe was born in 1987\n\nHe owes the captain 300 thrones\n"
        "Carries rope, 3, and more\n# Wounds: 12/14"
    )
    assert read_sheet(f"WS: 45\n{notes}\nBS: 38") == ({"WS": 45, "BS": 38}, notes)


@pytest.mark.parametrize(
    "line", ["Energy Weapon (Phaser) 2 (3)", "A,1\nEnergy Weapon (Phaser),2 (3)"]
)
def test_a_speciality_is_a_second_entry(line):
    sheet = Sheet(read_sheet(line).values)
    names = ("energy weapon", "Energy Weapon (Phaser)", "Phaser")
    assert [sheet.number(name) for name in names] == [2, 3, 3]


def test_a_speciality_of_two_skills_needs_its_full_name():
    sheet = Sheet(read_sheet("Culture (Vulcan) 1 (2)\nHistory (Vulcan) 2 (3)").values)
    assert sheet.find("Vulcan") is None


def test_names_match_under_any_spelling():
    sheet = Sheet({"Unnatural Strength": 4, "Starship: Crew Rating": 30, "Ann’s Luck": 1})
    assert [sheet.number(name) for name in ("unnatural S", "CrewRating", "ANN'S  luck")] == [
        4,
        30,
        1,
    ]
    assert fold_name(" Zoe\u0308  “Ash” ") == fold_name('ZOË "ash"')


@pytest.mark.parametrize(
    "line",
    [
        *("WS-45", "WS: 4.5", "WS 45 50", "WS: 45 (50)", "WS: forty", "WS 4o", "WS: ٤٥", "45"),
        *("Wounds: 12/14", "WS: 1,000", "WS: 1000001", "Ballistic Skill: 39", "*BS: 38"),
        *("A\x00: 1", "{A}: 1", "WS: " + "9" * 5000),
    ],
    ids=lambda line: ascii(line[:20]),
)
def test_an_unclear_line_is_named(line):
    with pytest.raises(Refusal, match=r"^Line 3: "):
        read_sheet(f"BS: 38\n\n{line}\nS: 40")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("WS,45\n\nBS,4.5", "Line 3: “BS” has “4.5”"),
        ("WS,45\nBS,38,40", "Line 2"),
        ("WS 45\nXP 1,200", "Line 2: “XP 1,200”"),
        ("Name,Drive\nMike,45", "Line 2: “45” could belong to “Drive” above it or to “Mike”"),
        ("Character,Drive,Job,Lie\nMike,45,Cop,30", "could belong to"),
        ("WS,BS\n45,38\n40,30", "Line 3: “WS” is given two values"),
        ("WS,BS,S\n45,n/a,30", "Line 2: “BS” has “n/a”"),
        ("WS,BS\n45,38,7", "no name above"),
        ('WS,45\n"BS,38\nS,40', "Line 1"),
        (b"PK\x03\x04\x14\x00", "Excel"),
        (b"%PDF-1.7", "PDF"),
        (b"WS \x81\x8d", "encoding"),
        (b"a" * (2**20 + 1), "1 MB"),
        ("".join(f"N{n}: 1\n" for n in range(501)), "500 numbers"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_file_is_explained(source, words):
    with pytest.raises(Refusal, match=words):
        read_sheet(source)


@pytest.mark.parametrize(
    "mapping",
    [
        *({"WS": value} for value in (True, 4.0, "45", None, 10**5000)),
        *({name: 1} for name in ("", "*", "12", "\u02bc", "a\x00", "a\ud800", "a" * 101, 7)),
        {"WS": 45, "weapon skill": 40},
        [("WS", 45)],
    ],
)
def test_check_sheet_refuses(mapping):
    with pytest.raises(Refusal):
        check_sheet(mapping)


def test_check_sheet_tidies_names():
    assert check_sheet({" * Kung  fu ": 1, "WS": -1_000_000}) == {"*Kung fu": 1, "WS": -1_000_000}


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("Name,Job,Drive\nMike,Cop,4", "Drive"),
        ("Name,Rank\nDrive,4", "Drive"),
        ("Name,Mike\nDrive,4\nLie,3", "Drive"),
        ("Name,Mike\nWS,4", "WS"),
        ("Weapon Skill (WS): 4", "WS"),
        ("S (Strength) 4", "Str"),
        ("<b>WS</b>&nbsp;,4", "WS"),
        ("Unnatural Strength (4)", "Unnatural S"),
    ],
)
def test_a_number_goes_to_the_name_that_was_meant(source, name):
    assert Sheet(read_sheet(source).values).number(name) == 4
