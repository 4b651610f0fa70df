"""The exact layer: rationals, free symbols and certified balls. SymPy at the surface, FLINT beneath."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
