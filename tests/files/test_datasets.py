import shutil

import numpy as np
import pytest
from datasets import SHAPES, make_images
from PIL import Image
from scipy.io import savemat

from salgui.files.datasets import read_dataset
from salgui.files.tables import as_csv
from salgui.scene.study import DataSource, ImportParameters


def read(folder, table=None, **settings):
    return read_dataset(DataSource(folder, table), ImportParameters(**settings))


def places(dataset):
    return {each.path.stem: sorted(each.fixations.tolist()) for each in dataset.entries}


def expected(fixations):
    return {name: sorted(each.tolist()) for name, each in fixations.items()}


def test_scanpaths_count_from_one_and_lose_the_first_fixation(tmp_path):
    fixations = make_images(tmp_path / "STIMULI", ".jpeg")
    for name, each in {**fixations, "gone": fixations["a"]}.items():
        (tmp_path / "SCANPATHS" / name).mkdir(parents=True)
        for observer, part in enumerate([each[:5], np.vstack([each[5:], (500, 2)])]):
            lines = [f"{x + 1} {y + 1} 0.1 0.3 \n" for x, y in [(40, 40), *part]]
            (tmp_path / "SCANPATHS" / name / str(observer)).write_text("".join(lines))
    dataset = read(tmp_path)
    assert places(dataset) == expected(fixations)
    assert (dataset.dropped, dataset.missing) == (
        {"outside the image": 3, "of missing images": 9},
        ("gone",),
    )


def test_osie_keeps_first_fixations_and_single_ones(tmp_path):
    fixations = make_images(tmp_path / "data/stimuli", ".jpg")

    def cell(items):
        return np.array([*items, None], object)[:-1]

    images = [
        {
            "img": f"{name}.jpg",
            "subjects": cell(
                {"fix_x": p[:, 0] + 1.0, "fix_y": p[:, 1] + 1.0} for p in (each[:1], each[1:])
            ),
        }
        for name, each in fixations.items()
    ]
    (tmp_path / "data/eye").mkdir()
    savemat(tmp_path / "data/eye/fixations.mat", {"fixations": cell(images)})
    assert places(read(tmp_path)) == places(read(tmp_path / "data")) == expected(fixations)
    (tmp_path / "data/eye/fixations.mat").write_text("damaged")
    with pytest.raises(ValueError, match=r"fixations\.mat"):
        read(tmp_path)


def test_mit1003s_points_survive_their_jpeg(tmp_path):
    fixations = make_images(tmp_path / "ALLSTIMULI", ".jpeg")
    (tmp_path / "ALLFIXATIONMAPS").mkdir()
    for name, each in fixations.items():
        points = np.zeros(SHAPES[name], np.uint8)
        points[each[:, 1], each[:, 0]] = 255
        for kind in ("fixPts", "fixMap"):
            Image.fromarray(points).save(tmp_path / f"ALLFIXATIONMAPS/{name}_{kind}.jpg")
    assert places(read(tmp_path)) == expected(
        {k: np.unique(v, axis=0) for k, v in fixations.items()}
    )


@pytest.mark.parametrize(
    ("head", "row", "encoding"),
    [
        ("image,x,y\n", "{n}.png,{x}.5,{y}.25\n", "utf-8-sig"),
        ("Study 7;;\n\nBild;X;Y\r\n", "{n};{x},5;{y},25\r\n;;\r\n", "utf-8"),
        ("Stimulus\tFix X [px]\tFix Y [px]\t\n", "C:\\exp\\{N}.PNG\t{x}\t{y}\t\n", "utf-16"),
        ('"file name", "gaze_x", "gaze_y"\n', '"{n}.jpg", "{x},5", "{y}"\n# a note\n', "utf-8"),
        ("subject,image,x,y\n", "#1,{n}.png,{x},{y}\nsubject,image,x,y\n", "utf-8"),
        ("x y image\n", '{x}  {y} "{n}"\n', "utf-8"),
    ],
)
def test_tables_as_people_save_them(tmp_path, head, row, encoding):
    fixations = make_images(tmp_path / "pictures")
    rows = [
        row.format(n=name, N=name.upper(), x=x, y=y)
        for name, each in fixations.items()
        for x, y in each
    ]
    (tmp_path / "t.csv").write_bytes((head + "".join(rows)).encode(encoding))
    dataset = read(tmp_path)
    assert (places(dataset), dataset.dropped) == (expected(fixations), {})


@pytest.fixture
def one(tmp_path):
    """Read a table for a single image of 200×100."""
    Image.new("RGB", (200, 100)).save(tmp_path / "only.png")

    def one(text, **settings):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        return read(tmp_path, **settings)

    return one


SCREEN = {"screen_width": 800, "screen_height": 600}


@pytest.mark.parametrize(
    ("place", "settings"),
    [
        ("30,20", {}),
        ("31,21", {"units": "pixels-from-1"}),
        ("0.152,0.205", {}),
        ("30,79", {"origin": "bottom-left"}),
        ("-69.5,29.5", {"origin": "centre"}),
        ("330,270", SCREEN),
        ("-69.5,29.5", {**SCREEN, "origin": "centre"}),
        ("122,182", {**SCREEN, "placement": "fitted"}),
        ("122,123", {**SCREEN, "placement": "stretched"}),
        ("0.413,0.549", {**SCREEN, "origin": "bottom-left"}),
        ("70,25", {"image_left": 40, "image_top": 5}),
    ],
)
def test_every_origin_unit_and_placement_names_the_same_pixel(one, place, settings):
    assert places(one(f"x,y\n{place}\n", **settings)) == {"only": [[30, 20]]}


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("CURRENT_FIX_X\tCURRENT_FIX_Y\n30.0\t20.0\n.\t.\n100\t50\n", {"without a position": 1}),
        (
            "FixationIndex\tMappedFixationPointX\tMappedFixationPointY\n1\t30\t20\n1\t30\t20\n\t\t0\n2\t100\t50\n",
            {},
        ),
        (
            "FPOGX,FPOGY,FPOGID,FPOGV,\n.1,.1,1,1,\n.151,.201,1,1,\n.3,.3,2,0,\n.5,.5,3,1,\n",
            {"marked invalid": 1},
        ),
        (
            "fixation_id,norm_pos_x,norm_pos_y,on_surf\n1,.151,.795,True\n2,.5,.495,True\n3,2,2,False\n",
            {"marked invalid": 1},
        ),
    ],
)
def test_each_trackers_conventions(one, text, dropped):
    dataset = one(text)
    assert (places(dataset), dataset.dropped) == ({"only": [[30, 20], [100, 50]]}, dropped)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row of column names"),
        ("1,2\n3,4\n", "no row of column names"),
        ("across,down\n1,2\n", "choose the x and y columns among across, down"),
        ("x,y\n1,2\n3,about 4\n", "line 3: 'about 4' in y"),
        ("x,y\n1,2\n3,5,4,5\n", "line 3: there are more cells"),
        ("x;y\n1.024;20\n300;20\n", "decimals or thousands"),
        ('x,y,note\n1,2,"a\n3,4,b\n5,6,c\n', "quote is left open"),
        ("x,y,x\n1,2,3\n", "several columns"),
    ],
)
def test_an_ambiguous_table_names_the_cause(one, text, cause):
    with pytest.raises(ValueError, match=cause):
        one(text)


def test_lost_tracking_does_not_turn_pixels_into_fractions(one):
    assert [30, 20] in places(one("x,y\n0,0\n0,0\n0,0\n30.5,20.5\n"))["only"]


def test_observers_with_the_same_index_stay_apart(one):
    text = "Participant,FixationIndex,MappedFixationPointX,MappedFixationPointY\n"
    assert places(one(text + "A,1,3,4\nA,1,3,4\nB,1,5,6\n")) == {"only": [[3, 4], [5, 6]]}


@pytest.fixture
def named(tmp_path):
    def named(files, text):
        for name in files:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            Image.new("RGB", (50, 50)).save(tmp_path / name)
        (tmp_path / "t.csv").write_text(text)
        return read(tmp_path)

    return named


def test_numbered_images_go_by_a_titled_column_or_the_user_is_asked(named):
    files = ["1.png", "2.png"]
    assert places(named(files, "subject,image,x,y\n1,002,3,4\n2,1.0,5,6\n")) == {
        "1": [[5, 6]],
        "2": [[3, 4]],
    }
    with pytest.raises(ValueError, match="no one column"):
        named(files, "subject,item,x,y\n1,2,3,4\n2,1,5,6\n")


def test_equal_names_in_other_folders_are_other_images(named):
    files = ["in/a.png", "in/b.png", "out/b.png"]
    dataset = named(files, "image,x,y\nin/a.png,1,2\nout/a.png,3,4\nout/b.png,5,6\nb.png,7,8\n")
    assert {each.name: each.fixations.tolist() for each in dataset.entries} == {
        "in/a.png": [[1, 2]],
        "out/b.png": [[5, 6]],
    }
    assert (dataset.missing, dataset.dropped["of ambiguous names"]) == (("out/a.png",), 1)


def test_the_published_data_sets(data):
    mit, osie = read(data / "mit200"), read(data / "osie200")
    assert (len(mit.entries), sum(len(each.fixations) for each in mit.entries)) == (200, 20_673)
    assert (len(osie.entries), len(osie.missing)) == (200, 500)


@pytest.mark.parametrize(
    ("export", "image", "size", "count", "first"),
    [
        ("eyelink_data_viewer.xls", "pistol.png", (1024, 768), 10_916, [511, 417]),
        ("tobii_studio.csv", "Augenblicke8.jpg", (1200, 1024), 11, [449, 158]),
        ("gazepoint.csv", "any.png", (1000, 1000), 48, [439, 449]),
        ("pupil_cloud.csv", "any.png", (1000, 1000), 41, [342, 921]),
    ],
)
def test_real_exports_need_no_settings(data, tmp_path, export, image, size, count, first):
    shutil.copy(data / "exports" / export, tmp_path)
    Image.new("RGB", size).save(tmp_path / image)
    dataset = read(tmp_path)
    (entry,) = dataset.entries
    assert entry.fixations[0].tolist() == first
    assert len(entry.fixations) + sum(dataset.dropped.values()) == count


def test_names_stay_text_in_a_spreadsheet():
    assert as_csv([["=1+1", "@a", "b,c", -1.5, float("nan")]]) == "'=1+1,'@a,\"b,c\",-1.5,\n"
