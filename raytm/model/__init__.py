"""The vocabulary, the tags, the network and the folder that holds them."""
