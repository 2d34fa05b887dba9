"""Small fitted models over what a text means and how it is spelt."""
