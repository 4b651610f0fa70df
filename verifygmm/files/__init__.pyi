from .models import load as load
from .models import save as save
