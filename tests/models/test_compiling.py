import subprocess
import sys


def test_cached_kernels_load_without_numbas_compiler():
    program = (
        "import sys, numpy, salgui; salgui.asymmetry_saliency(numpy.zeros((9, 9)));"
        "print('scipy.linalg' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert runs[1].strip() == "False"
