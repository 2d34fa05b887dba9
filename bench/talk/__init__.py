"""How good a companion the keyless defaults are."""
