"""Property tests draw the same examples on every run, and leave nothing behind."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "symkernel",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("symkernel")
