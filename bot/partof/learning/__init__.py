"""The method of Blessing and Schütze (2010): infoboxes label sentences, and a classifier learns from them."""
