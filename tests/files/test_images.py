import struct
import zlib

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose
from PIL import Image, ImageOps

from salgui import read_image
from salgui.files.output import replacing
from salgui.files.samples import PHOTOGRAPHS, load_sample
from salgui.models.pixels import as_float


@pytest.mark.parametrize("kind", ["PNG", "BMP", "TIFF", "PPM", "WEBP"])
def test_the_content_decides_not_the_name(tmp_path, noise, kind):
    Image.fromarray(noise).save(tmp_path / "naïve 図.jpg", kind, lossless=True)
    image = read_image(str(tmp_path / "naïve 図.jpg"))
    assert image.dtype == np.float32
    assert image.flags.writeable
    assert_allclose(image, noise / 255, atol=1e-7)


@pytest.mark.parametrize("shape", [(9, 7), (9, 7, 3)])
def test_sixteen_bits_are_kept(tmp_path, rng, shape):
    deep = rng.integers(0, 65536, shape, np.uint16)
    tifffile.imwrite(tmp_path / "deep.tif", deep)
    expected = np.broadcast_to(np.atleast_3d(deep) / 65535, (9, 7, 3))
    assert_allclose(read_image(tmp_path / "deep.tif"), expected, atol=1e-7)


@pytest.mark.parametrize("background", [0, 0.5, 1])
def test_alpha_is_laid_over_the_background(tmp_path, rng, background):
    rgba = rng.integers(0, 256, (9, 7, 4), np.uint8)
    Image.fromarray(rgba).save(tmp_path / "a.png")
    rgb, alpha = np.split(rgba / 255, [3], axis=2)
    expected = rgb * alpha + background * (1 - alpha)
    assert_allclose(read_image(tmp_path / "a.png", background=background), expected, atol=1e-6)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(tmp_path, noise, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(noise).save(tmp_path / "a.jpg", exif=exif, subsampling=0)
    with Image.open(tmp_path / "a.jpg") as image:
        expected = np.asarray(ImageOps.exif_transpose(image)) / 255
    assert_allclose(read_image(tmp_path / "a.jpg"), expected, atol=0.02)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM"])
@pytest.mark.parametrize("share", [0.3, 0.9])
def test_a_truncated_file_is_refused_quietly(tmp_path, noise, kind, share, capfd):
    path = tmp_path / "cut"
    Image.fromarray(noise).save(path, kind)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match=r"cut: .*truncated"):
        read_image(path)
    assert not capfd.readouterr().err


def test_a_progressive_jpeg_cut_between_scans_and_a_jpeg_with_a_hole_are_refused(tmp_path, noise):
    path = tmp_path / "a.jpg"
    Image.fromarray(noise).save(path, progressive=True)
    whole = path.read_bytes()
    for damaged in (whole[: whole.rindex(b"\xff\xda")], whole[:-150] + whole[-2:]):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="truncated"):
            read_image(path)


def test_an_enormous_image_is_refused_from_its_header(png):
    content = bytearray(png.read_bytes())
    content[16:24] = struct.pack(">II", 30_000, 30_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    png.write_bytes(content)
    with pytest.raises(ValueError, match="200 megapixels"):
        read_image(png)


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_image(tmp_path / "nothing.png")


def test_images_as_people_save_them(data):
    causes = {"bad_empty": "empty", "bad_text": "not an image", "bad_truncated": "truncated"}
    reference = read_image(data / "images/rgb8.png")
    for path in (data / "images").iterdir():
        if path.stem in causes:
            with pytest.raises(ValueError, match=f"{path.name}: .*{causes[path.stem]}"):
                read_image(path)
            continue
        image = read_image(path)
        if path.stem == "exif6":
            assert_allclose(np.rot90(image), reference, atol=0.02)
        elif path.stem.startswith("rgb16"):
            assert_allclose(image, reference, atol=0.004)
            assert_allclose(image * 65535, tifffile.imread(data / "images/rgb16.tif"), atol=0.01)
        elif path.stem == "g16":
            assert_allclose(
                image[..., 1] * 65535, tifffile.imread(data / "images/g16.tif"), atol=0.01
            )
        else:
            with Image.open(path) as other:
                rgb, alpha = np.split(np.asarray(other.convert("RGBA")) / 255, [3], axis=2)
            assert_allclose(image, rgb * alpha + 0.5 * (1 - alpha), atol=0.005, err_msg=path.name)


@pytest.mark.parametrize("name", PHOTOGRAPHS)
def test_the_sample_photographs_are_installed(name):
    assert as_float(load_sample(name).pixels).std() > 0.1


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "map.npy"
    path.write_bytes(b"old")

    def fail():
        with replacing(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match=r"No space.*map\.npy"):
        fail()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
