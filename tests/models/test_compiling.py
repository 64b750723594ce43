import subprocess
import sys


def test_cached_kernels_load_without_numbas_compiler():
    program = (
        "import sys, numpy, salgui; salgui.asymmetry_saliency(numpy.zeros((9, 9)));"
        "print('scipy.linalg' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert runs[1].strip() == "False"


def test_a_kernel_is_compiled_again_when_one_that_it_calls_from_another_file_changes(tmp_path):
    kernel = "from salgui.models.compute import kernel\n@kernel\ndef {}():\n    return {}\n"
    (tmp_path / "outer.py").write_text(
        "from inner import one\n" + kernel.format("two", "2 * one()")
    )
    for value in 1, 100:
        (tmp_path / "inner.py").write_text(kernel.format("one", value))
        program = [sys.executable, "-c", "import outer; print(outer.two())"]
        assert int(subprocess.check_output(program, cwd=tmp_path)) == 2 * value
