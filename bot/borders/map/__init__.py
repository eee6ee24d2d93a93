"""The map task: directions from shapes, points and the neighbour's statement."""
