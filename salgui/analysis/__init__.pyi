from . import audit as audit
from . import axes as axes
from . import evaluation as evaluation
from . import gaze as gaze
from . import pinning as pinning
from . import reports as reports
from . import sweep as sweep
