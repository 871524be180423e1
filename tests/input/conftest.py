from support.fixtures import agel, guard, judge, project  # noqa: F401
