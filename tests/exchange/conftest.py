from tests.review.conftest import engine, operator, settings, site, wiki

__all__ = ["engine", "operator", "settings", "site", "wiki"]
