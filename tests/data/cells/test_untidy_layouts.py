"""A random table, written among titles, notes and summaries, gives back its own cells and accounts for every row."""

import random
from statistics import mean

import pytest

from medsel_core.data.cells.words import as_typed
from medsel_core.data.reading import open_bytes
from tests.data.cells.writing import as_csv, as_xlsx, raw

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
KEYS = {
    "No": lambda i: i + 1,
    "Patient ID": lambda i: f"P{i:03}",
    "Fall": lambda i: f"24-{700 + 3 * i}",
    "name": lambda i: f"{NAMES[i % 8]} {NAMES[i // 8]}son",
}
COLUMNS = {
    "age": lambda dice: dice.randint(18, 95),
    "Hb (g/dL)": lambda dice: dice.randint(80, 170) / 10,
    "Kreatinin": lambda dice: dice.randint(40, 300),
    "sex": lambda dice: dice.choice("MF"),
    "died": lambda dice: dice.choice(["yes", "no"]),
    "stage": lambda dice: dice.choice(["mild", "very severe", "none"]),
    "troponin": lambda dice: dice.choice(["<0.01", 0.25, 1.5, 3.75, 0.5, "not done"]),
    "cd4": lambda dice: dice.randint(5, 999),
}
TITLES = [["Chest pain audit 2025"], ["Kept by the ward", "", "Updated in March"], ["Klinik:", "Nord", "Station:", 4]]
NOTES = [
    ["Note: new assay from here on"],
    ["* measured twice, by hand"],
    ["Группа сравнения (без лечения)"],
    ["", "", "see the paper chart"],
    ["2025 admissions to date"],
    ["1 = yes, 2 = no"],
]


def table(dice):
    names = ["age", "Kreatinin", *dice.sample(sorted(set(COLUMNS) - {"age", "Kreatinin"}), dice.randint(2, 6))]
    dice.shuffle(names)
    key = dice.choice([None, *KEYS])
    rows = []
    for i in range(dice.randint(20, 60)):
        cells = [COLUMNS[name](dice) for name in names]
        if dice.random() < 0.2:
            cells[dice.randrange(len(cells))] = ""
        if key and i > 3 and dice.random() < 0.05:  # a patient of whom little is known
            cells = [cells[0]] + [""] * (len(cells) - 1)
        rows.append([KEYS[key](i), *cells] if key else cells)
    return [key, *names] if key else names, rows


def footers(names, rows):
    ages = names.index("age")
    sums = [[row[j] for row in rows if isinstance(row[j], int | float)] for j in range(1, len(names))]
    return [
        [["Mean", *(round(mean(each), 1) if each else "" for each in sums)]],
        [[], ["Patients screened", "", 112], ["Mittleres Alter", *[""] * (ages - 1), 59.4]],
        [[], ["Summary by sex"], ["Group", "n", "Mean age"], ["Men", 22, 58.1], ["Women", 18, 61]],
        [[], ["Key:"], ["ND", "not determined"], ["LTFU", "lost to follow-up"]],
        [NOTES[0], NOTES[1]],
    ]


def untidy(dice, names, rows):
    lines = [*dice.sample(TITLES, dice.randint(0, 2)), *[[]] * dice.randint(0, 1), names]
    if dice.random() < 0.3:
        lines.append([f"The {name} as first recorded" for name in names])
    for row in rows:
        if dice.random() < 0.06:
            lines += dice.choice([[[]], [dice.choice(NOTES)], [[], dice.choice(NOTES)]])
        lines.append(row)
        if dice.random() < 0.01:
            lines.append(names)
    return lines + dice.choice([[], *footers(names, rows)])


def check(seed, name, write):
    dice = random.Random(seed)
    names, rows = table(dice)
    lines = untidy(dice, names, rows)
    found = raw(name, write(dice, lines))
    assert [column.name for column in found.columns] == names, seed
    assert [lines[row - 1] for row in found.rows] == rows, seed
    for column, cells in zip(found.columns, zip(*rows, strict=True), strict=True):
        texts = [as_typed(text or "").removesuffix(".0") for text in column.values.to_pylist()]
        assert texts == [str(cell).removesuffix(".0") for cell in cells], seed
    others = [row for each in found.left_out.values() for row in each]
    assert sorted([*found.rows, *others]) == list(range(1, len(lines) + 1)), seed


def text(dice, lines):
    return as_csv(lines, dice.choice(",;\t|"), is_padded=dice.random() < 0.5)


def test_untidy_text_gives_back_its_table():
    for seed in range(40):
        check(seed, "a.csv", text)


def test_untidy_sheets_give_back_their_table():
    for seed in range(40, 44):
        check(seed, "a.xlsx", lambda dice, lines: as_xlsx(lines))


PATIENTS = "".join(f"{i},{40 + i},{70 + 3 * i},{'yes' if i % 2 else 'no'}\n" for i in range(1, 13))


@pytest.mark.parametrize(
    ("top", "names", "label"),
    [
        ("Site:,North,Ward:,Four\nid,age,hr,ill\n", "id,age,hr,ill", ""),
        ("Hospital,North,Ward,Cardiology\n\nid,age,hr,ill\n", "id,age,hr,ill", ""),
        ("id,age,hr,ill\nStudy number,Age in years,Heart rate,Ill by day 2\n", "id,age,hr,ill", "Heart rate"),
        ("Study number,Age in years,Heart rate,Ill by day 2\nid,age,hr,ill\n", "id,age,hr,ill", ""),
        ("id,Vitals,,ill\n,age,hr,\n", "id,age,hr,ill", ""),
        ("Nr,Vorher,Nachher,krank\n,Jahre alt,Puls in Ruhe,\n", "Nr,Vorher,Nachher,krank", "Puls in Ruhe"),
    ],
)
def test_the_names_are_told_from_forms_headings_and_labels(top, names, label):
    found = raw("a.csv", (top + PATIENTS).encode())
    assert ",".join(column.name for column in found.columns) == names
    assert (len(found.rows), found.columns[2].label) == (12, label)


@pytest.mark.parametrize("odd", ["0,see note,see chart,no", "unknown,50,80,no", "12a,,,", "extra,50,80,no", ",,80,"])
@pytest.mark.parametrize("place", [0, 6, 12])
def test_odd_cells_do_not_cost_a_patient(odd, place):
    lines = PATIENTS.splitlines()
    lines.insert(place, odd)
    assert len(raw("a.csv", "\n".join(["id,age,hr,ill", *lines, ""]).encode()).rows) == 13


@pytest.mark.parametrize(
    "foot",
    [",46.5,89.5,", "n=12", "Ortalama,46.5,89.5,", "\nLegend\nM,male\n999,not recorded", "\n,yes,no\nM,4,8\nF,6,7"],
)
def test_a_footer_needs_no_known_word(foot):
    assert len(raw("a.csv", f"id,age,hr,ill\n{PATIENTS}{foot}\n".encode()).rows) == 12


def test_a_short_table_full_of_gaps_loses_nobody():
    assert len(raw("a.csv", b"protein,ill\ntrace,yes\n,no\n2+,yes\nneg,\n1+,yes\n3+,yes\n").rows) == 6


def test_a_chosen_last_row_keeps_it_but_not_the_notes_above():
    content = f"id,age,hr,ill\nFirst ward,,,\n{PATIENTS}Mean,46,89,\nNote: ends here,,,\n".encode()
    assert raw("a.csv", content).rows.tolist() == list(range(3, 15))
    assert raw("a.csv", content, last_row=15).rows.tolist() == list(range(3, 16))


WARD = [f"{i},{40 + i * 7 % 40},{'HM'[i % 2]},{9 + i % 7}.5,{20 + i * 3 % 50}" for i in range(1, 31)]


@pytest.mark.parametrize(
    ("above", "below", "names"),
    [
        (["Nº,Edad,Sexo,Hb,Urea"], [",55.3,,12.4,51.2", ",12.1,,1.9,20.3"], ["Hb", "Urea"]),
        (["Nº,Edad,Sexo,Hb,Urea", "1,2,3,4,5"], [], ["Hb", "Urea"]),
        (["Nº,Edad,Sexo,Glucosa,", ",,,0,60"], [], ["Glucosa 0", "Glucosa 60"]),
    ],
)
def test_rows_of_bare_numbers_are_no_patients(above, below, names):
    frame = open_bytes("t.csv", "\n".join([*above, *WARD, *below]).encode()).frame
    assert list(frame) == ["Nº", "Edad", "Sexo", *names] and frame["Nº"].tolist() == list(range(1, 31))


def test_a_patient_who_lacks_an_id_or_holds_1_to_5_stays():
    assert len(open_bytes("t.csv", "\n".join(["Nº,Edad,Sexo,Hb,Urea", *WARD, ",55,,12.5,51"]).encode()).frame) == 31
    answers = [",".join(str(1 + (i + j) % 5) for j in range(5)) for i in range(20)]
    assert len(open_bytes("t.csv", "\n".join(["a,b,c,d,e", *answers]).encode()).frame) == 20


@pytest.mark.parametrize(("label", "summary"), [("Subtotaal", sum), ("Średnia", mean), ("小计", sum)])
def test_a_summary_of_each_group_is_found_in_any_language(label, summary):
    lines = ["Nº,Edad,Sexo,Hb,Urea"]
    for group in (WARD[:12], WARD[12:]):
        age, hb, urea = (round(summary(float(row.split(",")[j]) for row in group), 2) for j in (1, 3, 4))
        lines += [*group, f"{label},{age},,{hb},{urea}"]
    assert raw("t.csv", "\n".join(lines).encode()).rows.tolist() == [*range(2, 14), *range(15, 33)]


def test_a_note_without_spaces_and_a_third_row_of_words_are_left_out():
    above = ["Nº,Edad,Sexo,Hb,Urea", "Su número,Su edad,Su sexo,Su Hb,Su urea", "QID1,QID2,QID3,QID4,QID5"]
    frame = open_bytes("t.csv", "\n".join([*above, *WARD, "数据截至2024年,,,,"]).encode()).frame
    assert list(frame) == above[0].split(",") and frame["Nº"].tolist() == list(range(1, 31))
