"""`banto demo`: the real product on sample data, with a script in the model's place."""
