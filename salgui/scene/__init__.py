"""The scene, and the cached stages that turn one into results.

The stages load on first use, so that a window can open before the numerics have.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
