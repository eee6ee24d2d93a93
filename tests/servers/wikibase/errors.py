"""Errors as the Action API reports them."""


class ApiError(Exception):
    def __init__(self, code, *messages, info=None, **fields):
        super().__init__(code)
        self.body = {"code": code, "info": info or code, **fields}
        if messages:
            self.body["messages"] = [{"name": name, "parameters": []} for name in messages]


def wikibase_error(code, *messages, **fields):
    """Most of Wikibase's errors lead with a message named after their code."""
    return ApiError(code, f"wikibase-api-{code}", *messages, **fields)
