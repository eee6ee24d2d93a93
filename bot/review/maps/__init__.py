"""The maps on a card, on a place's page and on the coverage page, as coordinates for an SVG."""
