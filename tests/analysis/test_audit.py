import csv
import html.parser
import io
import math
import shutil

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from planted import FAULTS, GREEN, RED, draw, plant
from strategies import damaged

import salgui
from salgui.analysis.audit import run
from salgui.analysis.audit.scores import Footprints, score_map
from salgui.cli import main
from salgui.files.conditions import is_search_set
from salgui.files.review import NAME, Remark, read_review, save_remarks
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource
from salgui.stimuli.stimulus import Display

SIZE = 512, 384


def audit(folder, *flags):
    output = folder.parent / "out.csv"
    status = main(["audit", str(folder), "-o", str(output), *map(str, flags)])
    if status == 2:
        return status, {}
    with output.open(encoding="utf-8", newline="") as file:
        return status, {row["image"]: row for row in csv.DictReader(file)}


def table_of(folder):
    with (folder / "conditions.csv").open() as file:
        return list(csv.reader(file))


def rewrite(folder, rows):
    with (folder / "conditions.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean") / "set"
    plant(folder, 8, SIZE, faults=())
    return folder


@pytest.fixture
def clean(original, tmp_path):
    return shutil.copytree(original, tmp_path / "set")


def test_every_planted_fault_is_found_and_nothing_else(tmp_path):
    wrong = plant(tmp_path / "set", 76, SIZE, seed=5)
    status, rows = audit(tmp_path / "set")
    assert status == 1
    assert len(wrong) == len(FAULTS) + 1
    assert {name for name, row in rows.items() if row["problems"]} == wrong.keys()
    for name, kind in wrong.items():
        assert kind in rows[name]["problem_kinds"], name


def test_a_clean_set_has_no_problems_and_stays_as_it_was(clean):
    before = {path: path.read_bytes() for path in clean.iterdir()}
    status, rows = audit(clean)
    assert status == 0
    assert [row["pops_out"] for row in rows.values()] == ["true", "true", "false", "false"] * 2
    assert [row["feature"] for row in rows.values()][:2] == ["colour", "orientation"]
    assert rows["000.png"]["figure_is_target"] == "true"
    assert (rows["003.png"]["itti_gsi"], rows["003.png"]["undefined"]) == (
        "",
        "All scores: the target is absent",
    )
    assert before == {path: path.read_bytes() for path in clean.iterdir()}


def test_scores_follow_their_definitions():
    values = np.zeros((40, 120), np.float32)
    values[20, [10, 11, 50, 90, 91]] = 0.2, 0.6, 0.9, 0.1, 0.2
    at = lambda *xs: 20 * 120 + np.array(xs)  # noqa: E731
    scores = score_map(values, Footprints(at(10, 11), [at(50), at(90, 91)], 8, None))
    assert scores == pytest.approx({"rank": 2, "gsi": 0, "ratio": 2 / 3, "shifts": 2}, abs=1e-6)
    hidden = Footprints(at(90, 91), [at(10, 11)], 8, values > 0.8)
    assert score_map(values, hidden) == pytest.approx(
        {"rank": 2, "gsi": -0.25 / 0.55, "ratio": 1 / 3, "shifts": 2}
    )
    assert (
        "zero on the distractors"
        in score_map(values, Footprints(at(10), [at(0)], 8, None))["ratio"]
    )
    assert set(score_map(0 * values, hidden).values()) == {"the map is blank"}


def test_masks_give_the_scores_that_numpy_gives(tmp_path):
    folder = tmp_path / "set"
    main(["generate", "-o", str(folder), "--kind", "size", "--width", "400", "--height", "300"])
    status, rows = audit(folder, "--block-size", 16)
    ((name, row),) = rows.items()
    image = salgui.read_image(folder / "images" / name)
    target, others = (
        np.array(Image.open(folder / d / name)) > 0 for d in ("targ_images", "dist_images")
    )

    def gsi(values):
        t, d = values[target].mean(), values[others].mean()
        return (t - d) / (t + d)

    itti = salgui.itti_saliency(image).saliency
    shifted = [
        gsi(salgui.asymmetry_saliency(image, 16, offset_x=x, offset_y=y).saliency)
        for x in (0, 4, 8, 12)
        for y in (0, 4, 8, 12)
        if (x + y) % 8 == 0
    ]
    found = [row[k] for k in ("itti_gsi", "itti_ratio", "asymmetry_gsi", "asymmetry_gsi_sd")]
    expected = gsi(itti), itti[target].max() / itti[others].max(), shifted[0], np.std(shifted)
    assert list(map(float, found)) == pytest.approx(expected, abs=1e-4)
    assert (status, row["figure_is_target"]) == (0, "true")
    assert audit(folder, "--targets", "table")[1][name]["figure_is_target"] == "true"


def test_the_p3_array_and_the_o3_photograph(data, tmp_path):
    status, rows = audit(shutil.copytree(data / "p3o3", tmp_path / "set"))
    photograph, array = rows.values()
    assert status == 0
    assert (array["pops_out"], array["figure_is_target"]) == ("true", "true")
    assert (photograph["pops_out"], photograph["figure_is_target"]) == ("false", "")
    assert -1 < float(photograph["itti_gsi"]) < 1


@pytest.mark.parametrize(
    ("convert", "flags"),
    [
        (lambda x, y: (x - 255.5, 191.5 - y), []),
        (lambda x, y: (f"[{x - 255.5}, {191.5 - y}]",), []),
        (lambda x, y: ((x - 255.5) / 384, (191.5 - y) / 384), ["--units", "height"]),
        (lambda x, y: ((x - 255.5) / 256, (191.5 - y) / 192), ["--units", "norm"]),
        (lambda x, y: ((x + 0.5) / 512, (y + 0.5) / 384), ["--units", "fractions"]),
        (
            lambda x, y: tuple(np.degrees([(x - 255.5) / 1024, (191.5 - y) / 1024])),
            ["--units", "degrees", "--screen-cm", "30", "--distance-cm", "60"],
        ),
    ],
)
def test_other_frames_give_the_same_targets(clean, convert, flags, capsys):
    expected = [row["target_x"] for row in audit(clean)[1].values()]
    rows = [
        (n, c, *(convert(float(x), float(y)) if x else ())) for n, x, y, c, _ in table_of(clean)[1:]
    ]
    places = ("targetX", "targetY") if len(rows[0]) == 4 else ("target_pos",)
    rewrite(clean, [("Stimulus", "Cond", *places), *rows])
    status, found = audit(clean, *flags)
    assert (status, [row["target_x"] for row in found.values()]) == (0, expected)
    if flags and "degrees" not in flags:
        assert audit(clean)[0] == 2
        assert "choose the units" in capsys.readouterr().err


def test_degrees(clean):
    row = audit(clean, "--screen-cm", 40, "--distance-cm", 57, "--screen-pixels", 1024)[1][
        "000.png"
    ]
    size, out = (float(row[key]) * 40 / 1024 for key in ("item_size", "eccentricity"))
    assert float(row["item_size_degrees"]) == pytest.approx(
        2 * math.degrees(math.atan(size / 114)), 1e-4
    )
    assert float(row["eccentricity_degrees"]) == pytest.approx(
        math.degrees(math.atan(out / 57)), 1e-4
    )


def test_what_the_user_expects_overrules_the_set(clean, capsys):
    flags = "--expect", "Red=no-pop", "--expect", "both=pop,tilted=absent"
    assert [bool(row["problems"]) for row in audit(clean, *flags)[1].values()] == [1, 1, 1, 0] * 2
    kinds = [row["problems"][:31] for row in audit(clean, "--intended", "red=colour")[1].values()]
    assert kinds == ["The target differs in luminance", "", "", ""] * 2
    assert audit(clean, "--expect", "rde=pop")[0] == 2
    assert "no condition is called 'rde'" in capsys.readouterr().err


def test_a_repeated_mark_is_proposed_and_can_be_ignored(tmp_path):
    folder = tmp_path / "set"
    folder.mkdir()
    lattice = [(40 + 60 * (n % 8), 40 + 60 * (n // 8)) for n in range(24)]
    for n in range(4):
        bars = [(x, y, 50 * (k == n), 24, GREEN) for k, (x, y) in enumerate(lattice)]
        draw([*bars, (400, 300, 0, 24, RED)], SIZE).save(folder / f"{n}.png")
    rewrite(folder, [("image", "target_x", "target_y"), *((f"{n}", *lattice[n]) for n in range(4))])
    *_, result = run.audit(Scene(Display("uniform"), audited=DataSource(folder)))
    assert (result.flagged, result.conditions[0].distracting) == ([], True)
    assert audit(folder, "--expect", "pop")[0] == 1
    cross, (left, top, right, bottom) = result.proposal
    assert cross[0] < 256 < cross[2]
    assert left < 400 < right < left + 40
    assert top < 300 < bottom < top + 40
    assert audit(folder, "--ignore", f"{left},{top},{right},{bottom}", "--expect", "pop")[0] == 0


def test_a_second_run_measures_only_what_changed(clean):
    def again():
        return next(run.audit(Scene(Display("uniform"), audited=DataSource(clean))))

    assert not again().flagged
    with Image.open(clean / "001.png") as image:
        image.rotate(180).save(clean / "001.png")
    result = again()
    assert (result.reused, [row.trial.name for row in result.flagged]) == (7, ["001.png"])


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_names_and_notes_stay_text(clean, tmp_path):
    name, note = "=1+1 & 'x'.png", '@SUM(A1) <script>alert("x")</script>'
    (clean / "000.png").rename(clean / name)
    rows = table_of(clean)
    rows[1][0], rows[1][3], rows[1][1] = name, "<b>red", "5"
    rewrite(clean, rows)
    save_remarks(clean, {name: Remark("keep", note)})
    row = audit(clean, "-o", tmp_path / "r.html")[1][f"'{name}"]
    assert row["note"] == f"'{note}"
    page = Page((tmp_path / "r.html").read_text("utf-8"))
    assert all(text in page.text for text in (name, note, "<b>red"))
    assert (page.tags.count("script"), page.tags.count("b"), page.tags.count("image")) == (1, 0, 8)
    assert all(link.startswith(("data:", "#")) for link in page.links)


def test_the_kept_table_is_the_original_less_the_rejected_rows(clean, tmp_path):
    rows = [[*row, "two\nlines; é"] for row in table_of(clean)]
    lines = [
        "Pilot 2\r\n",
        *(";".join(f'"{cell}"' for cell in row) + "\r\n" for row in [*rows, rows[2]]),
    ]
    (clean / "conditions.csv").write_bytes("".join(lines).encode("utf-16"))
    save_remarks(clean, {"001.png": Remark("reject"), "002.png": Remark("keep")})
    assert audit(clean, "--kept", tmp_path / "kept.csv")[0] == 0
    assert (tmp_path / "kept.csv").read_bytes().decode("utf-8-sig") == "".join(
        lines[:3] + lines[4:-1]
    )
    assert audit(clean, "--kept", clean / "conditions.csv")[0] == 2


def test_a_workbook_is_read_and_kept(clean, tmp_path, capsys):
    rows, expected = table_of(clean), audit(clean)[1]
    (clean / "conditions.csv").unlink()
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Trials")
    for row in (
        ["Pilot"],
        [],
        rows[0],
        *([n, x and float(x), y and float(y), c, int(s)] for n, x, y, c, s in rows[1:]),
    ):
        sheet.append(row)
    book.save(clean / "trials.xlsx")
    assert audit(clean)[1] == expected
    save_remarks(clean, {"000.png": Remark("reject")})
    assert audit(clean, "--kept", tmp_path / "kept.xlsx")[0] == 0
    kept = openpyxl.load_workbook(tmp_path / "kept.xlsx")["Trials"]
    assert [cell.value for cell in kept["A"]] == ["Pilot", None, "image", *list(expected)[1:]]
    sheet["B4"] = "=1+2"
    book.save(clean / "trials.xlsx")
    assert audit(clean)[0] == 2
    assert "line 4: '=1+2'" in capsys.readouterr().err


def test_without_a_table_the_subfolders_are_the_conditions(clean):
    (clean / "conditions.csv").unlink()
    (clean / "absent").mkdir()
    for name in ("000.png", "003.png"):
        (clean / name).rename(clean / "absent" / name)
    status, rows = audit(clean)
    assert status == 1
    assert [name for name, row in rows.items() if row["problems"]] == ["absent/000.png"]
    assert rows["001.png"]["undefined"] == "All scores: no target is given"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,target_x,condition\n000.png,5,a", "both of the target's x and y"),
        ("image,target_x,target_y\n000.png,five,5", "line 2: 'five'"),
        ("image,present\n000.png,perhaps", "line 2: 'perhaps'"),
        ("a,b\n1,2", "no column names the images"),
        ("PK\x03\x04", "workbook cannot be read"),
        ("", "no row of column names"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(clean, capsys, text, cause):
    (clean / "conditions.csv").write_text(text)
    assert audit(clean, "--table", clean / "conditions.csv")[0] == 2
    assert cause in capsys.readouterr().err


def test_a_review_is_never_lost(clean):
    save_remarks(clean, {"a": Remark("keep")})
    assert (
        save_remarks(clean, {"b": Remark(note="ü")}).keys()
        == read_review(clean).keys()
        == {"a", "b"}
    )
    (clean / NAME).write_text("{")
    with pytest.raises(ValueError, match="damaged"):
        save_remarks(clean, {"c": Remark("keep")})
    assert (clean / NAME).read_text() == "{"
    unwritable = clean / "000.png"
    save_remarks(unwritable, {"d": Remark("reject")})
    assert read_review(unwritable) == {"d": Remark("reject")}


@pytest.fixture(scope="module", params=["csv", "xlsx"])
def content(request, original):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in table_of(original):
        book.active.append(row)
    book.save(file)
    return (
        file.getvalue() if request.param == "xlsx" else (original / "conditions.csv").read_bytes()
    )


@given(data=st.data())
def test_a_damaged_table_is_read_or_refused_by_name(original, tmp_path_factory, content, data):
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(data.draw(damaged(content)))
    try:
        found = run.trials(Scene(Display("uniform"), audited=DataSource(original, path)))
        outcome = sum(bool(each.path) for each in found.trials)
    except ValueError as error:
        outcome = str(error)
    assert outcome == 8 or str(outcome).startswith(str(path))


@pytest.mark.parametrize(
    ("header", "change", "flagged"),
    [
        ("file,targ_x,targ_y,cond,n", lambda row: row, 0),
        ("image,x,y,condition,set_size", lambda row: [*row[:4], 40], 8),
        ("image,x,y,condition,n", lambda row: [row[0].replace("jpg", "png"), *row[1:]], 1),
        (
            "image,x,y,condition,n",
            lambda r: [*r[:3], r[3].replace("red", "distractor_absent"), 0],
            0,
        ),
        ("image,x,y,condition,n", lambda r: [*r[:3], r[3].replace("both", "colour"), 0], 2),
        ("image,x,y,condition,n", lambda r: [*r[:3], r[3].replace("absent", "present"), 0], 2),
        (
            "image,x,y,condition,target",
            lambda r: [r[0], r[1] or 0, r[2] or 0, "", int(bool(r[1]))],
            2,
        ),
    ],
)
def test_the_folders_own_table_is_used_and_understood(clean, header, change, flagged):
    rewrite(clean, [header.split(","), *map(change, table_of(clean)[1:])])
    rows = audit(clean)[1]
    assert sum(bool(row["problems"]) for row in rows.values()) == flagged
    assert rows["000.png"]["figure_is_target"] == "true"


def test_a_folder_with_fixations_is_not_taken_for_one_to_audit(clean):
    assert is_search_set(DataSource(clean))
    header, *rows = table_of(clean)
    rewrite(clean, [[*header, "fix_x", "fix_y"], *([*row, 5, 5] for row in rows)])
    assert not is_search_set(DataSource(clean))
