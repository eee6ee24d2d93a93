"""The borders task: in which direction does each neighbour lie?"""
