from . import asymmetry as asymmetry
from . import feasibility as feasibility
from . import image as image
from . import popout as popout
