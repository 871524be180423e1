"""The commands that task runners and schedulers would run."""

from .justfile import just
from .makefile import make
from .package_json import package_script
from .schedulers import crontab, service_unit

__all__ = ["crontab", "just", "make", "package_script", "service_unit"]
