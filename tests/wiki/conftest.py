from tests.sources.conftest import open_source, open_wiki

__all__ = ["open_source", "open_wiki"]
