"""Density estimation that survives corrupted rows: the floating-point layer."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use: scikit-learn alone takes a second to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
