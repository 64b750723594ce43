from . import report as report
from . import run as run
from . import scores as scores
from . import summary as summary
