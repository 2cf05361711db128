"""A small procedural modeller, and the models that are made with it. Lengths are metres, and +Y is up."""
